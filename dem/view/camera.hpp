#pragma once

#include <numbers>
#include <vector>

#include "dem/geometry/container.hpp"
#include "dem/mesh/triangle.hpp"

namespace grainpack {

/// The axes of a parallel projection.
struct Camera {
  Vec3 right;
  Vec3 up;
  /// From the scene to the viewer.
  Vec3 toward;

  bool looks_along(int axis) const { return std::abs(toward[axis]) == 1; }
};

/// In degrees. The azimuth runs anticlockwise about the axis `up`, from the axis after it.
inline Camera camera_at(int up, double azimuth, double elevation) {
  // Right angles are exact, so that a view along an axis sees no sliver of the faces beside it.
  const auto sine = [](double degrees) {
    const double value = std::sin(degrees * std::numbers::pi / 180);
    return std::fmod(degrees, 90) == 0 ? std::round(value) : value;
  };
  const Vec3 level =
      sine(azimuth + 90) * unit_vector((up + 1) % 3) + sine(azimuth) * unit_vector((up + 2) % 3);
  const Vec3 toward = sine(elevation + 90) * level + sine(elevation) * unit_vector(up);
  const Vec3 right = cross(unit_vector(up), level);
  return {right, cross(toward, right), toward};
}

/// Looks straight at a 2D container, and at a 3D one from above its corner of highest x, y and z.
inline Camera camera_for(const Container& container) {
  if (container.dim() == 3) return camera_at(container.up, 35, 27);
  return camera_at(container.up, container.up == 1 ? 0 : 90, 0);
}

struct Segment {
  Vec3 from;
  Vec3 to;
  /// Whether a face beside it is turned to the viewer.
  bool in_front = true;
};

/// The lines that a drawing of a surface needs: its creases, and its silhouette when it is seen
/// from the direction `toward`.
std::vector<Segment> outline(const std::vector<Triangle>& surface, int dim, Vec3 toward);

}  // namespace grainpack
