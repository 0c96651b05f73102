// The terms of the frictional model: Hertz-Mindlin contacts between balls, under Coulomb's limit.
//
// A step freezes each contact's normal and the slip that its tangential spring has stored. A sweep
// adds the motion of the step so far, and caps the slip by the present normal force. So a sweep
// only reads its terms. The law is written for any `Real`, like those of formulation.hpp.
#pragma once

#include "lm_optimizer/sparse/formulation.hpp"

namespace lm {

/// A block's step so far. The ground is all zero.
template <class Real>
struct alignas(8 * sizeof(Real)) BallOf : Vector3<Real> {
  Real radius{};
  /// In radians.
  Vector3<Real> turn;
  /// A whole number, where balls differ in their contacts. The ground's is 0.
  Real kind{};
};
using Ball = BallOf<float>;

/// Thirty-two bytes, which a GPU loads as one sector.
struct alignas(32) CoulombTerm {
  static constexpr float direction_scale = FullTerm::direction_scale;
  static constexpr std::uint16_t no_slot = UINT16_MAX;

  std::uint32_t other;
  /// Negative across a gap.
  float overlap;
  /// From the other block to this one, times `direction_scale`.
  std::array<std::int16_t, 3> scaled_normal;
  /// For the caller, to know where the slip is kept.
  std::uint16_t slot;
  /// Of this block's surface, against the other's.
  Vector3<float> slip;
  /// The normal force is this times the overlap to the power of 1.5. A minus sign marks a contact
  /// with no friction.
  float modulus;
};

template <class Real>
struct ContactOf {
  Real overlap;
  Vector3<Real> normal;
  Vector3<Real> slip;
  Real modulus;
};

/// Forces and torques on a block, and the sum of its contacts' normal stiffnesses.
template <class Real>
struct Wrench {
  Vector3<Real> force;
  Vector3<Real> torque;
  Real stiffness{};

  LM_INLINE void operator+=(const Wrench& more) {
    Shift::add<Real>(force, more.force);
    Shift::add<Real>(torque, more.torque);
    stiffness += more.stiffness;
  }
};

/// In place, as only a function with the vector instructions may take a vector by value.
template <class Real>
LM_INLINE inline void take_root(Real& value) {
  if constexpr (std::is_same_v<Real, float>) {
    value = std::sqrt(value);
  } else {
    for (unsigned lane = 0; lane < sizeof(Real) / sizeof(float); ++lane)
      value[lane] = std::sqrt(value[lane]);
  }
}

/// Of the contacts between two kinds of ball.
struct alignas(8) Grip {
  float stiffness_ratio;
  /// A share of the law's.
  float friction;
};

struct CoulombLaw {
  /// Tangential over normal stiffness.
  float stiffness_ratio = 0;
  float friction = 0;
  float ground_friction = 0;
  /// A uniform strain along each axis, on top of the blocks' own motion. Extension is positive. The
  /// first acts on the overlaps, and the second on the slips.
  Vector3<float> overlap_strain;
  Vector3<float> slip_strain;
  /// If not empty, a row for each of so many kinds.
  View<const Grip> grips;
  int kinds = 0;

  /// Takes a contact to the end of the step so far, and returns what it then does to `own`.
  template <class Real>
  LM_INLINE Wrench<Real> follow(const BallOf<Real>& own, const BallOf<Real>& other,
                                ContactOf<Real>& contact) const {
    const Real zero{};
    const auto [nx, ny, nz] = contact.normal;
    const Real span = own.radius + other.radius;
    const Real length = span - contact.overlap;
    const Real own_arm = own.radius - 0.5F * contact.overlap;
    const Real other_arm = length - own_arm;

    Real x = own.x - other.x + length * slip_strain.x * nx;
    Real y = own.y - other.y + length * slip_strain.y * ny;
    Real z = own.z - other.z + length * slip_strain.z * nz;
    const Real along = x * nx + y * ny + z * nz;
    x -= along * nx;
    y -= along * ny;
    z -= along * nz;
    const Real parting = along + length * ((overlap_strain.x - slip_strain.x) * nx * nx +
                                           (overlap_strain.y - slip_strain.y) * ny * ny +
                                           (overlap_strain.z - slip_strain.z) * nz * nz);
    // As in `CurvedLaw`, balls that pass each other part, and their normal turns.
    const Real curvature = other.radius > 0 ? 1 / span : zero;
    Real overlap = contact.overlap - parting - 0.5F * curvature * (x * x + y * y + z * z);
    overlap = overlap > 0 ? overlap : zero;

    const Real roll_x = own_arm * own.turn.x + other_arm * other.turn.x;
    const Real roll_y = own_arm * own.turn.y + other_arm * other.turn.y;
    const Real roll_z = own_arm * own.turn.z + other_arm * other.turn.z;
    const Vector3<Real> slip{contact.slip.x + x - (roll_y * nz - roll_z * ny),
                             contact.slip.y + y - (roll_z * nx - roll_x * nz),
                             contact.slip.z + z - (roll_x * ny - roll_y * nx)};
    Real slipped = slip.x * slip.x + slip.y * slip.y + slip.z * slip.z + tiny;
    take_root(slipped);
    Real grip = other.radius > 0 ? zero + friction : zero + ground_friction;
    Real ratio = zero + stiffness_ratio;
    if (kinds > 0) look_up<Real>(own.kind * static_cast<float>(kinds) + other.kind, ratio, grip);
    const Real most_slip =
        (contact.modulus > 0 ? grip : zero) * (1 / (1.5F * stiffness_ratio)) * overlap;
    const Real kept = (most_slip < slipped ? most_slip : slipped) / slipped;
    contact.slip = {kept * slip.x, kept * slip.y, kept * slip.z};
    contact.normal = {nx + curvature * x, ny + curvature * y, nz + curvature * z};
    contact.overlap = overlap;

    Real root = overlap;
    take_root(root);
    const Real secant = (contact.modulus > 0 ? contact.modulus : -contact.modulus) * root;
    const Real push = secant * overlap;
    const Real stiffness = 1.5F * secant;
    const Real drag = ratio * stiffness * kept;
    const Vector3<Real> hold{drag * slip.x, drag * slip.y, drag * slip.z};
    return {{push * contact.normal.x - hold.x, push * contact.normal.y - hold.y,
             push * contact.normal.z - hold.z},
            {own_arm * (ny * hold.z - nz * hold.y), own_arm * (nz * hold.x - nx * hold.z),
             own_arm * (nx * hold.y - ny * hold.x)},
            stiffness};
  }

  /// The slip at which a pair slides goes as its friction over its stiffness ratio, and `grip`
  /// takes in both.
  template <class Real>
  LM_INLINE void look_up(const Real& pair, Real& ratio, Real& grip) const {
    Real share{};
    if constexpr (std::is_same_v<Real, float>) {
      const Grip found = grips[static_cast<int>(pair)];
      ratio = found.stiffness_ratio;
      share = found.friction;
    } else {
      for (unsigned lane = 0; lane < sizeof(Real) / sizeof(float); ++lane) {
        const Grip found = grips[static_cast<int>(pair[lane])];
        ratio[lane] = found.stiffness_ratio;
        share[lane] = found.friction;
      }
    }
    grip *= share * stiffness_ratio / ratio;
  }

  /// Keeps 0 / 0 away. Lengths are in units of the largest radius.
  static constexpr float tiny = 1e-36F;
};

}  // namespace lm
