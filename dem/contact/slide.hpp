// How far a frictionless grain gets in some direction, among neighbours that stay where they are.
// It tells whether they hold the grain, and if not, which way it rolls.
#pragma once

#include "dem/geometry/walls.hpp"
#include "dem/model/grain.hpp"

namespace grainpack {

/// A neighbour or a wall, as its tangent plane. A shift must have normal . shift >= -gap.
struct Barrier {
  Vec3 normal;
  double gap = 0;
  /// For the caller's use: the contact's reduced radius, and whether it is with a wall.
  double reduced_radius = 0;
  bool is_wall = false;
  int wall = WallId::none;
};

/// Calls `visit(barrier)` for each wall, and each facet, that is at most `most_gap` from a grain.
template <class Visit>
LM_HOST_DEVICE void for_each_wall_barrier(const Walls& walls, const Grain& grain, double most_gap,
                                          Visit visit) {
  const double reach = grain.radius + most_gap;
  walls.for_each_plain_wall(grain.position, reach, [&](const WallContact& wall) {
    visit(Barrier{wall.normal, wall.distance - grain.radius, grain.radius, true, wall.wall});
  });
  if (!walls.has_mesh()) return;
  walls.mesh.for_each_near(grain.position, reach, [&](Vec3 closest, int /*triangle*/) {
    const Vec3 apart = grain.position - closest;
    visit(Barrier{normalized(apart), norm(apart) - grain.radius, grain.radius, true});
  });
}

/// The allowed shift that is nearest to a wanted one, by Goldfarb and Idnani's dual method (1983).
class Slide {
 public:
  /// `for_each_barrier(visit)` is called several times, so there may be any number of barriers.
  /// They may be crossed by `tolerance`.
  template <class ForEachBarrier>
  LM_HOST_DEVICE Slide(Vec3 wanted, double tolerance, ForEachBarrier for_each_barrier)
      : wanted_(wanted), shift_(wanted) {
    for (int round = 0; round < most_rounds; ++round) {
      Barrier worst;
      double depth = tolerance;
      for_each_barrier([&](const Barrier& barrier) {
        if (depth_in(barrier, shift_) <= depth) return;
        depth = depth_in(barrier, shift_);
        worst = barrier;
      });
      if (depth == tolerance) return;
      if (!lean_on(worst, tolerance)) break;
    }
    shift_ = {};
    count_ = 0;
    squeezed_ = true;
  }

  LM_HOST_DEVICE Vec3 shift() const { return shift_; }
  /// Whether no shift clears all barriers. The shift is then zero.
  LM_HOST_DEVICE bool is_squeezed() const { return squeezed_; }
  /// The barriers that the grain leans on. Their pushes, along their normals, add up to the shift
  /// less the wanted one.
  LM_HOST_DEVICE int count() const { return count_; }
  LM_HOST_DEVICE const Barrier& support(int k) const { return supports_[k]; }
  LM_HOST_DEVICE double push(int k) const { return pushes_[k]; }

  /// The least shift that takes the grain so deep into each of its supports.
  LM_HOST_DEVICE Vec3 sunk_by(Vec3 depths) const {
    Vec3 pushes;
    return solve(supports_, count_, -1 * depths, pushes) ? sum(supports_, pushes) : Vec3{};
  }

 private:
  using Supports = std::array<Barrier, 3>;
  /// A few rounds are usual. A ring of facets takes more.
  static constexpr int most_rounds = 24;
  /// Normals that are within 1e-6 of one line, or one plane, cannot be told apart from it.
  static constexpr double least_determinant = 1e-12;

  LM_HOST_DEVICE static double depth_in(const Barrier& barrier, Vec3 shift) {
    return -barrier.gap - dot(barrier.normal, shift);
  }

  LM_HOST_DEVICE static Vec3 sum(const Supports& supports, Vec3 pushes) {
    return pushes.x * supports[0].normal + pushes.y * supports[1].normal +
           pushes.z * supports[2].normal;
  }

  /// Finds the pushes that move the grain by `ways` along the normals, by Cramer's rule.
  LM_HOST_DEVICE static bool solve(const Supports& supports, int count, Vec3 ways, Vec3& pushes) {
    std::array<Vec3, 3> gram{unit_vector(0), unit_vector(1), unit_vector(2)};
    for (int j = 0; j < count; ++j) {
      for (int k = 0; k < count; ++k) gram[j][k] = dot(supports[j].normal, supports[k].normal);
    }
    const double determinant = dot(gram[0], cross(gram[1], gram[2]));
    if (determinant < least_determinant) return false;
    pushes = (1 / determinant) * Vec3{dot(ways, cross(gram[1], gram[2])),
                                      dot(ways, cross(gram[2], gram[0])),
                                      dot(ways, cross(gram[0], gram[1]))};
    return true;
  }

  /// Tries a new barrier with each choice of up to two of the old supports.
  LM_HOST_DEVICE bool lean_on(const Barrier& barrier, double tolerance) {
    for (int choice = 0; choice < (1 << count_) && choice != 7; ++choice) {
      Supports chosen{barrier};
      int count = 1;
      for (int k = 0; k < count_; ++k) {
        if ((choice >> k & 1) != 0) chosen[count++] = supports_[k];
      }
      Vec3 ways;
      for (int k = 0; k < count; ++k) ways[k] = depth_in(chosen[k], wanted_);
      Vec3 pushes;
      if (!solve(chosen, count, ways, pushes) || pushes.x < 0 || pushes.y < 0 || pushes.z < 0)
        continue;
      const Vec3 shift = wanted_ + sum(chosen, pushes);
      bool allowed = true;
      for (int k = 0; k < count_; ++k)
        allowed = allowed && depth_in(supports_[k], shift) <= tolerance;
      if (!allowed) continue;
      supports_ = chosen;
      count_ = count;
      pushes_ = pushes;
      shift_ = shift;
      return true;
    }
    return false;
  }

  Vec3 wanted_;
  Vec3 shift_;
  Supports supports_{};
  Vec3 pushes_;
  int count_ = 0;
  bool squeezed_ = false;
};

/// Whether contacts, which are barriers without a gap, can bear a push along a unit vector. They
/// may leave `spare` of it over.
template <class ForEachBarrier>
LM_HOST_DEVICE bool can_bear(Vec3 push, double spare, ForEachBarrier for_each_contact) {
  return norm(Slide(push, 1e-3 * spare, for_each_contact).shift()) <= spare;
}

}  // namespace grainpack
