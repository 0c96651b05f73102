// Points, and the box that they lie in.
#pragma once

#include <array>
#include <cmath>

#include "lm_optimizer/exec/view.hpp"

namespace grainpack {

using lm::Index;
using lm::View;

/// A point or a direction. In 2D, z is 0.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  constexpr double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Vec3&) const = default;
};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(double s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
LM_HOST_DEVICE inline double norm(Vec3 a) { return std::sqrt(dot(a, a)); }

constexpr Vec3 unit_vector(int axis) {
  return {axis == 0 ? 1.0 : 0.0, axis == 1 ? 1.0 : 0.0, axis == 2 ? 1.0 : 0.0};
}

/// A box, some of whose axes wrap around.
struct Domain {
  int dim = 3;
  Vec3 low;
  /// In 2D, z is 0 at both corners.
  Vec3 high;
  std::array<bool, 3> periodic{};

  constexpr Vec3 extent() const { return high - low; }

  /// The image of a point that lies in [low, high) on the periodic axes.
  LM_HOST_DEVICE Vec3 wrap(Vec3 point) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (!periodic[axis] || (low[axis] <= point[axis] && point[axis] < high[axis])) continue;
      const double period = high[axis] - low[axis];
      point[axis] -= period * std::floor((point[axis] - low[axis]) / period);
      // Rounding can leave a point on or just past a face.
      if (!(low[axis] <= point[axis] && point[axis] < high[axis])) point[axis] = low[axis];
    }
    return point;
  }

  /// The shortest of the vectors that differ from this one by whole periods.
  Vec3 nearest_image(Vec3 apart) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (periodic[axis]) apart[axis] -= extent()[axis] * std::round(apart[axis] / extent()[axis]);
    }
    return apart;
  }

  bool operator==(const Domain&) const = default;
};

}  // namespace grainpack
