// A convex body as kernels see it. It is known by its support function, which gives its farthest
// point along any direction. A capsule is a segment with a margin all round, and any body can be
// given a further margin.
#pragma once

#include "dem/shape/grain_shape.hpp"

namespace grainpack {

/// A convex shape without its margin.
struct ConvexCore {
  ShapeKind kind;
  Vec3 half_axes;
  View<const Vec3> corners;

  LM_HOST_DEVICE double margin() const { return kind == ShapeKind::capsule ? half_axes.x : 0; }

  LM_HOST_DEVICE Vec3 support(Vec3 direction) const {
    const auto [a, b, c] = half_axes;
    if (kind == ShapeKind::capsule) return {0, 0, std::copysign(c, direction.z)};
    if (kind == ShapeKind::ellipsoid) {
      const Vec3 unit = normalized(Vec3{a * direction.x, b * direction.y, c * direction.z});
      return {a * unit.x, b * unit.y, c * unit.z};
    }
    if (kind == ShapeKind::cylinder) {
      const Vec3 across = normalized(Vec3{direction.x, direction.y, 0});
      return {a * across.x, a * across.y, std::copysign(c, direction.z)};
    }
    Index best = 0;
    double most = dot(corners[0], direction);
    for (Index k = 1; k < corners.size; ++k) {
      const double along = dot(corners[k], direction);
      best = along > most ? k : best;
      most = std::max(most, along);
    }
    return corners[best];
  }
};

/// For use on the host, while the shape lasts.
inline ConvexCore core_of(const GrainShape& shape) {
  return {shape.kind, shape.half_axes, {shape.corners.data(), std::ssize(shape.corners)}};
}

/// Its points are given from its centroid, along the world's axes.
struct ConvexBody {
  ConvexCore core;
  Tensor axes;
  /// The equivalent radius.
  double size;
  double margin;

  LM_HOST_DEVICE ConvexBody(const ConvexCore& shape, const Quaternion& orientation, double radius,
                            double more_margin = 0)
      : core(shape),
        axes(axes_of(orientation)),
        size(radius),
        margin(radius * shape.margin() + more_margin) {}

  /// Along the body's own axes.
  LM_HOST_DEVICE Vec3 local(Vec3 v) const {
    return {dot(axes[0], v), dot(axes[1], v), dot(axes[2], v)};
  }
  /// Of a point of the shape.
  LM_HOST_DEVICE Vec3 place(Vec3 point) const {
    return size * (point.x * axes[0] + point.y * axes[1] + point.z * axes[2]);
  }
  LM_HOST_DEVICE Vec3 support(Vec3 direction) const {
    return place(core.support(local(direction)));
  }
};

}  // namespace grainpack
