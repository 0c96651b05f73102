// The one distance routine, for any two things with a support function: Gilbert, Johnson and
// Keerthi's (1988).
//
// That needs the two to be apart. So where they overlap, or nearly do, one is lifted along the best
// normal so far, and the routine gives a better normal. Any normal proves a gap, so the answer
// never claims more room than there is, however soon the search is ended.
#pragma once

#include "dem/shape/convex_body.hpp"

namespace grainpack {

struct Approach {
  /// Along the normal, between the planes that touch the two. Negative for an overlap.
  double gap;
  /// From the second to the first.
  Vec3 normal;
  /// The nearest points of their cores, each from its own centroid.
  Vec3 on_first;
  Vec3 on_second;
};

struct ApproachLimits {
  /// A pair that is found to be farther apart gets no points.
  double far;
  double tolerance;
  /// The gap between the cores at which the search is made, if theirs is less.
  double lift;
};

/// Up to three points of the first thing less points of the second, and the place between them
/// that is nearest to a target.
class Simplex {
 public:
  struct Corner {
    Vec3 difference;
    Vec3 on_first;
  };

  LM_HOST_DEVICE Simplex(const Corner& first, Vec3 target)
      : target_(target), corners_{first, first, first}, nearest_(first.difference - target) {}

  /// From the target.
  LM_HOST_DEVICE Vec3 nearest() const { return nearest_; }
  LM_HOST_DEVICE Vec3 on_first() const {
    return weights_.x * corners_[0].on_first + weights_.y * corners_[1].on_first +
           weights_.z * corners_[2].on_first;
  }

  /// Keeps the edge or face of the new corner that is nearest. False if none is nearer than before.
  LM_HOST_DEVICE bool add(const Corner& fresh) {
    const Vec3 from = fresh.difference - target_;
    const Simplex old = *this;
    bool is_nearer = false;
    const auto offer = [&](Vec3 point, int j, double s, int k, double t, int count) {
      if (!(dot(point, point) < dot(nearest_, nearest_))) return;
      is_nearer = true;
      nearest_ = point;
      corners_ = {fresh, old.corners_[j], old.corners_[k]};
      weights_ = {1 - s - t, s, t};
      count_ = count;
    };
    for (int j = 0; j < 3; ++j) {
      if (j >= old.count_) break;
      const Vec3 u = old.corners_[j].difference - fresh.difference;
      const double along = -dot(from, u) / dot(u, u);
      const double part = along > 0 ? std::min(along, 1.0) : 0;
      offer(from + part * u, j, part, j, 0, part > 0 ? 2 : 1);
      for (int k = 0; k < j; ++k) {
        const Vec3 v = old.corners_[k].difference - fresh.difference;
        const Vec3 normal = cross(u, v);
        const double scale = 1 / dot(normal, normal);
        const double s = scale * dot(cross(v, from), normal);
        const double t = scale * dot(cross(from, u), normal);
        if (s > 0 && t > 0 && s + t < 1) offer(scale * dot(from, normal) * normal, j, s, k, t, 3);
      }
    }
    return is_nearer;
  }

 private:
  Vec3 target_;
  std::array<Corner, 3> corners_;
  Vec3 weights_{1, 0, 0};
  int count_ = 1;
  Vec3 nearest_;
};

/// `apart` leads from the second's centroid to the first's. `normal` is a first guess.
template <class Second>
LM_HOST_DEVICE Approach approach(const ConvexBody& first, const Second& second, Vec3 apart,
                                 Vec3 normal, const ApproachLimits& limits) {
  constexpr int most_lifts = 4;
  constexpr int most_corners = 64;
  // In radians. A normal that has turned less would be found again.
  constexpr double least_turn = 3e-3;
  // The fourth power of a length could overflow, so the search goes by the first's size.
  const double unit = 1 / first.size;
  const auto corner_along = [&](Vec3 n) {
    const Vec3 own = first.support(-1 * n);
    return Simplex::Corner{unit * (apart + own - second.support(n)), own};
  };
  const double margins = first.margin + second.margin;
  const double far = unit * (limits.far + margins);
  Simplex::Corner best = corner_along(normal);
  double gap = dot(best.difference, normal);
  Approach found{};
  for (int lifts = 0; lifts < most_lifts && gap <= far; ++lifts) {
    const Vec3 lifted_along = normal;
    const double lift = limits.lift > 0 ? std::max(unit * limits.lift - gap, 0.0) : 0;
    const Vec3 target = -lift * normal;
    Simplex simplex(best, target);
    double least = gap + lift;
    for (int corners = 0; corners < most_corners && gap <= far; ++corners) {
      const double most = norm(simplex.nearest());
      if (most - least <= unit * limits.tolerance || most == 0) break;
      const Vec3 n = (1 / most) * simplex.nearest();
      const Simplex::Corner corner = corner_along(n);
      if (dot(corner.difference, n) > gap) {
        gap = dot(corner.difference, n);
        normal = n;
        best = corner;
      }
      least = std::max(least, dot(corner.difference - target, n));
      if (most - least <= unit * limits.tolerance || !simplex.add(corner)) break;
    }
    found.on_first = simplex.on_first();
    found.on_second = apart + found.on_first - first.size * (simplex.nearest() + target);
    if (lift == 0 || squared_distance(normal, lifted_along) < least_turn * least_turn) break;
  }
  found.gap = first.size * gap - margins;
  found.normal = normal;
  return found;
}

/// A triangle of a wall. Its points are given from the centroid of the body that it meets.
struct Facet {
  Triangle corners;
  double margin = 0;

  LM_HOST_DEVICE Vec3 support(Vec3 direction) const {
    const auto& [a, b, c] = corners;
    const Vec3 better = dot(a, direction) > dot(b, direction) ? a : b;
    return dot(better, direction) > dot(c, direction) ? better : c;
  }
};

/// As `approach`, with no first guess, and to nearly all digits where the two are apart.
template <class Second>
LM_HOST_DEVICE Approach approach_closely(const ConvexBody& first, const Second& second, Vec3 apart,
                                         Vec3 guess, double far) {
  const double tolerance = 1e-9 * first.size;
  Approach found = approach(first, second, apart, guess, {far, tolerance, 0});
  // Lifting mends a search that has ended on a sliver of a simplex, too.
  for (double lift = 0.1 * first.size; found.gap <= 0 && lift > 1e-5 * first.size; lift /= 10)
    found = approach(first, second, apart, found.normal, {far, tolerance, lift});
  return found;
}

}  // namespace grainpack
