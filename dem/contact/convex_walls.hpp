// Where a convex body meets a container's walls. A flat face or a rim that lies against a wall
// gives several points, as a single one would let it rock.
#pragma once

#include "dem/geometry/walls.hpp"
#include "dem/shape/convex_distance.hpp"

namespace grainpack {

struct WallTouch {
  int wall;
  double gap;
  /// Points into the container.
  Vec3 normal;
  /// From the body's centroid.
  Vec3 arm;
};

/// The deepest of the points that it is given.
class WallTouches {
 public:
  static constexpr int capacity = 12;

  LM_HOST_DEVICE WallTouches(const Walls& walls, Vec3 centre, const ConvexBody& body,
                             double bounding_radius, const ApproachLimits& limits)
      : body_(body), limits_(limits) {
    const double reach = bounding_radius + limits.far;
    walls.for_each_plain_wall(centre, reach, [&](const WallContact& wall) {
      if (wall.wall == WallId::round) return meet_round_wall(walls, centre);
      if (WallId::is_obstacle(wall.wall))
        return meet_obstacle(walls.obstacles[WallId::place_of_obstacle(wall.wall)], wall, centre,
                             reach);
      for_each_extreme(
          [&](Vec3 /*middle*/) { return -1 * wall.normal; },
          [&](Vec3 arm) {
            add({wall.wall, wall.distance + dot(arm, wall.normal) - body.margin, wall.normal, arm});
          });
    });
    if (!walls.has_mesh()) return;
    walls.mesh.for_each_near(centre, reach, [&](Vec3 closest, int triangle) {
      const auto& [a, b, c] = walls.mesh.walls[triangle];
      meet_facet({{a - centre, b - centre, c - centre}}, WallId::facet(triangle),
                 normalized(centre - closest));
    });
  }

  LM_HOST_DEVICE int count() const { return count_; }
  LM_HOST_DEVICE const WallTouch& operator[](int k) const { return touches_[k]; }

 private:
  /// A body is the hull of some pieces: points, discs or one ellipsoid. For each, this visits the
  /// point that is farthest along `direction(the piece's middle)`, and more points round a disc.
  template <class Direction, class Visit>
  LM_HOST_DEVICE void for_each_extreme(Direction direction, Visit visit) const {
    const ConvexCore& core = body_.core;
    for (Index k = 0; k < core.corners.size; ++k) visit(body_.place(core.corners[k]));
    if (core.kind == ShapeKind::ellipsoid) visit(body_.support(direction(Vec3{})));
    if (core.kind != ShapeKind::capsule && core.kind != ShapeKind::cylinder) return;
    for (const double end : {-1.0, 1.0}) {
      const Vec3 middle = body_.place({0, 0, end * core.half_axes.z});
      if (core.kind == ShapeKind::capsule) {
        visit(middle);
        continue;
      }
      const Vec3 along = body_.local(direction(middle));
      Vec3 spoke = along.x != 0 || along.y != 0 ? Vec3{along.x, along.y, 0} : unit_vector(0);
      spoke = core.half_axes.x * normalized(spoke);
      for (int quarter = 0; quarter < 4; ++quarter, spoke = {-spoke.y, spoke.x, 0})
        visit(middle + body_.place(spoke));
    }
  }

  /// From the origin, the direction of the farthest point of an ellipsoid with these half axes,
  /// by Newton's method on the secular equation (More and Sorensen, 1983).
  LM_HOST_DEVICE static Vec3 towards_farthest(Vec3 middle, Vec3 half) {
    const int major = half.x >= std::max(half.y, half.z) ? 0 : half.y >= half.z ? 1 : 2;
    const double longest = half[major];
    // With the origin on a plane of symmetry, either side will do.
    middle[major] =
        std::copysign(std::max(std::abs(middle[major]), 1e-10 * longest), middle[major]);
    double shift = longest * std::abs(middle[major]);
    Vec3 point;
    for (int step = 0; step < 60; ++step) {
      double squares = 0;
      double slope = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const double pole = shift + (longest - half[axis]) * (longest + half[axis]);
        const double part = half[axis] * middle[axis] / pole;
        point[axis] = middle[axis] + half[axis] * part;
        squares += part * part;
        slope += part * part / pole;
      }
      if (squares < 1 + 1e-12) break;
      shift += (std::sqrt(squares) - 1) * squares / slope;
    }
    return point;
  }

  LM_HOST_DEVICE void meet_round_wall(const Walls& walls, Vec3 centre) {
    const auto from_axis = [&](Vec3 arm) {
      const Vec3 out = centre - walls.centre + arm;
      return Vec3{out.x, out.y, walls.round_axes == 3 ? out.z : 0};
    };
    Vec3 half = body_.size * body_.core.half_axes;
    if (body_.core.kind == ShapeKind::cylinder) half.z = 0;
    Tensor axes = body_.axes;
    if (walls.round_axes == 2 && body_.core.corners.size == 0) {
      // Along a tube, the piece is seen as an ellipse.
      Tensor spread{};
      for (int k = 0; k < 3; ++k) add_outer(spread, half[k] * half[k], axes[k]);
      const double mean = (spread[0].x + spread[1].y) / 2;
      const double excess = spread[0].x - mean;
      const double half_range = std::hypot(excess, spread[0].y);
      const double angle = std::atan2(spread[0].y, excess) / 2;
      half = {std::sqrt(mean + half_range), std::sqrt(std::max(mean - half_range, 0.0)), 0};
      axes = {Vec3{std::cos(angle), std::sin(angle), 0}, Vec3{-std::sin(angle), std::cos(angle), 0},
              Vec3{}};
    }
    const auto outward = [&](Vec3 middle) {
      const Vec3 out = from_axis(middle);
      const Vec3 far =
          towards_farthest({dot(out, axes[0]), dot(out, axes[1]), dot(out, axes[2])}, half);
      return far.x * axes[0] + far.y * axes[1] + far.z * axes[2];
    };
    const auto meet = [&](Vec3 arm) {
      const Vec3 out = from_axis(arm);
      add({WallId::round, walls.radius - norm(out) - body_.margin, -1 * normalized(out), arm});
    };
    for_each_extreme(outward, meet);
    if (body_.core.kind != ShapeKind::ellipsoid) return;
    // Its other end may be nearly as far out.
    const Vec3 major = axes[half.x >= std::max(half.y, half.z) ? 0 : half.y >= half.z ? 1 : 2];
    const Vec3 far = outward({});
    meet(body_.support(far - 2 * dot(far, major) * major));
  }

  /// The core of an obstacle, from the body's centroid.
  struct ObstacleCore {
    Box box;
    double margin;

    LM_HOST_DEVICE Vec3 support(Vec3 direction) const {
      return {direction.x > 0 ? box.high.x : box.low.x, direction.y > 0 ? box.high.y : box.low.y,
              direction.z > 0 ? box.high.z : box.low.z};
    }
  };

  template <class Solid>
  LM_HOST_DEVICE Approach approach_to(const Solid& solid, Vec3 guess) const {
    return limits_.lift > 0 ? approach(body_, solid, {}, guess, limits_)
                            : approach_closely(body_, solid, {}, guess, limits_.far);
  }

  LM_HOST_DEVICE void meet_obstacle(ObstacleNode obstacle, const WallContact& wall, Vec3 centre,
                                    double reach) {
    // What lies beyond the body's reach is cut off, as it may be endless.
    const Vec3 around = 2 * (reach + obstacle.radius) * Vec3{1, 1, 1};
    obstacle.core = common({obstacle.core.low - centre, obstacle.core.high - centre},
                           {Vec3{} - around, around});
    const Approach found = approach_to(ObstacleCore{obstacle.core, obstacle.radius}, wall.normal);
    if (found.gap > limits_.far) return;
    add({wall.wall, found.gap, found.normal, found.on_first});
    for_each_extreme([&](Vec3 /*middle*/) { return -1 * found.normal; },
                     [&](Vec3 arm) {
                       Vec3 normal;
                       const double gap = obstacle.distance_from(arm, normal) - body_.margin;
                       if (dot(normal, found.normal) > same_normal)
                         add({wall.wall, gap, normal, arm});
                     });
  }

  LM_HOST_DEVICE void meet_facet(const Facet& facet, int wall, Vec3 guess) {
    if (dot(guess, guess) == 0) guess = normalized(area_vector(facet.corners));
    const Approach found = approach_to(facet, guess);
    if (found.gap > limits_.far) return;
    add({wall, found.gap, found.normal, found.on_first});
    Vec3 normal = normalized(area_vector(facet.corners));
    if (dot(normal, found.normal) < 0) normal = -1 * normal;
    // Only where the body lies against the facet's face, and only for points over that.
    if (dot(normal, found.normal) < same_normal) return;
    for_each_extreme([&](Vec3 /*middle*/) { return -1 * normal; },
                     [&](Vec3 arm) {
                       const double height = dot(arm - facet.corners.a, normal);
                       if (height - body_.margin > limits_.far) return;
                       const Vec3 foot = arm - height * normal;
                       if (norm(closest_point(facet.corners, foot) - foot) < 1e-6 * body_.size)
                         add({wall, height - body_.margin, normal, arm});
                     });
  }

  LM_HOST_DEVICE void add(const WallTouch& touch) {
    if (touch.gap > limits_.far) return;
    int slot = count_ < capacity ? count_ : 0;
    const double close = same_place * body_.size;
    for (int k = 0; k < count_; ++k) {
      const WallTouch& old = touches_[k];
      if (dot(old.normal, touch.normal) > same_normal &&
          squared_distance(old.arm, touch.arm) < close * close) {
        slot = k;
        break;
      }
      if (count_ == capacity && old.gap > touches_[slot].gap) slot = k;
    }
    if (slot == count_) {
      touches_[count_++] = touch;
    } else if (touch.gap < touches_[slot].gap) {
      touches_[slot] = touch;
    }
  }

  /// Points this alike, as a cosine and in equivalent radii, are one contact.
  static constexpr double same_normal = 0.98;
  static constexpr double same_place = 0.15;

  const ConvexBody& body_;
  ApproachLimits limits_;
  std::array<WallTouch, capacity> touches_;
  int count_ = 0;
};

}  // namespace grainpack
