// The unknowns of a rigid body, and one heavy-ball update of them.
#pragma once

#include "lm_optimizer/sparse/coulomb_law.hpp"
#include "lm_optimizer/sparse/sweep.hpp"

namespace lm {

/// A body's shift, and its turn. The turn is an angle times a length of the body, so that both are
/// lengths, and take the same rate. A torque is divided by that length.
template <class Real>
struct alignas(8 * sizeof(Real)) TwistOf : Vector3<Real> {
  Real unused{};
  Vector3<Real> turn;
  Real spare{};
};
using Twist = TwistOf<float>;

template <class Real>
struct alignas(8 * sizeof(Real)) RigidBlockOf {
  /// As in a `Block`.
  Real bound{};
  Real scale{};
  /// What the angle is multiplied by, and the bound of that product.
  Real lever{};
  Real turn_bound{};
  /// A constant force.
  Vector3<Real> load;
};
using RigidBlock = RigidBlockOf<float>;

template <class Real>
LM_INLINE inline Vector3<Real> times(const Real& factor, const Vector3<Real>& v) {
  return {factor * v.x, factor * v.y, factor * v.z};
}

template <class Real>
LM_INLINE inline Vector3<Real> crossed(const Vector3<Real>& a, const Vector3<Real>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Shortens a step until no point within the lever goes farther than the bound.
template <class Real>
LM_INLINE inline void keep_within(const RigidBlockOf<Real>& block, TwistOf<Real>& step) {
  const Vector3<Real> w = step.turn;
  Real turn = w.x * w.x + w.y * w.y + w.z * w.z + CoulombLaw::tiny;
  Real way = step.x * step.x + step.y * step.y + step.z * step.z;
  take_root(turn);
  take_root(way);
  const Real kept_turn = turn < block.turn_bound ? turn : block.turn_bound;
  way += kept_turn;
  const Real shrink = (way < block.bound ? way : block.bound) / way;
  step = {times<Real>(shrink, step), Real{}, times<Real>(shrink * (kept_turn / turn), w)};
}

struct TwistUpdate {
  /// A term pulls on a turn as well as on a shift, so these are lower than a shift's gains.
  static constexpr float safe_gain = 0.7F;
  static constexpr float bold_gain = 1;

  float damping;
  float momentum;
  float gain;

  template <class Real>
  LM_INLINE TwistOf<Real> operator()(const TwistOf<Real>& own, const TwistOf<Real>& before,
                                     const Wrench<Real>& pull,
                                     const RigidBlockOf<Real>& block) const {
    const Real tether = damping * block.scale;
    const Real least = Sweep<FlatForm>::least_terms * block.scale;
    const Real rate =
        gain * (1 + momentum) /
        ((pull.stiffness > least ? pull.stiffness : least) + block.scale * (1.0F / 3) + tether);
    const Real kept = 1 + momentum - rate * tether;
    TwistOf<Real> next{times<Real>(kept, own), Real{}, times(kept, own.turn)};
    Shift::add<Real>(next, before, -momentum);
    Shift::add<Real>(next, times(rate, pull.force));
    Shift::add<Real>(next, times(rate, block.load));
    Shift::add<Real>(next.turn, before.turn, -momentum);
    Shift::add<Real>(next.turn, times(rate, pull.torque));
    keep_within(block, next);
    return next;
  }
};

/// Moves the origin to the end of the step, and keeps the velocity.
struct CarryTwist {
  /// A loose body coasts for ever, and would end with denormal numbers, which are slow.
  static constexpr float least_share = 1e-12F;

  View<const RigidBlock> blocks;
  View<Twist> step;
  View<Twist> before;

  LM_HOST_DEVICE void operator()(Index i) const {
    const Twist last = step[i];
    Twist earlier = before[i];
    Shift::add<float>(earlier, last, -1);
    Shift::add<float>(earlier.turn, last.turn, -1);
    const float least = least_share * blocks[i].lever;
    for (float* part :
         {&earlier.x, &earlier.y, &earlier.z, &earlier.turn.x, &earlier.turn.y, &earlier.turn.z}) {
      if (std::abs(*part) < least) *part = 0;
    }
    before[i] = earlier;
    step[i] = {};
  }
};

}  // namespace lm
