// Rotations, as unit quaternions and as the axes that they give.
#pragma once

#include "dem/model/vec3.hpp"

namespace grainpack {

struct alignas(16) Quaternion {
  double w = 1;
  Vec3 v;

  bool operator==(const Quaternion&) const = default;
};

/// The rotation `b`, and then `a`.
constexpr Quaternion operator*(const Quaternion& a, const Quaternion& b) {
  return {a.w * b.w - dot(a.v, b.v), a.w * b.v + b.w * a.v + cross(a.v, b.v)};
}
constexpr Quaternion inverse(const Quaternion& q) { return {q.w, Vec3{} - q.v}; }

constexpr Vec3 rotate(const Quaternion& q, Vec3 point) {
  const Vec3 twice = 2 * cross(q.v, point);
  return point + q.w * twice + cross(q.v, twice);
}

LM_HOST_DEVICE inline Quaternion unit_quaternion(const Quaternion& q) {
  const double factor = 1 / std::sqrt(q.w * q.w + dot(q.v, q.v));
  return {factor * q.w, factor * q.v};
}

/// Three vectors: the rows of a symmetric tensor, or the axes of a frame.
using Tensor = std::array<Vec3, 3>;

/// Where a rotation takes x, y and z.
constexpr Tensor axes_of(const Quaternion& q) {
  return {rotate(q, {1, 0, 0}), rotate(q, {0, 1, 0}), rotate(q, {0, 0, 1})};
}

constexpr void add_outer(Tensor& sum, double weight, Vec3 a) {
  sum = {sum[0] + weight * a.x * a, sum[1] + weight * a.y * a, sum[2] + weight * a.z * a};
}

/// The least rotation that takes one unit vector to another.
Quaternion rotation_between(Vec3 from, Vec3 to);

struct Eigensystem {
  Vec3 values;
  /// Takes x, y and z to the vectors of the three values.
  Quaternion frame;
};

/// Of a symmetric tensor, by Jacobi's method. One that is diagonal, to within `tolerance` of its
/// size, keeps its axes and their order.
Eigensystem eigensystem(const Tensor& tensor, double tolerance = 1e-14);

}  // namespace grainpack
