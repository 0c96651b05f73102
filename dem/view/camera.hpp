#pragma once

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

  constexpr Vec3 project(Vec3 point) const {
    return {dot(point, right), dot(point, up), dot(point, toward)};
  }
};

/// Looks straight at a 2D container, and at a 3D one from above its corner of highest x, y and z.
inline Camera camera_for(const Container& container) {
  const Vec3 vertical = unit_vector(container.up);
  Vec3 toward = unit_vector(2);
  if (container.dim() == 3) {
    toward = normalized(0.52 * vertical + 0.82 * unit_vector((container.up + 1) % 3) +
                        0.57 * unit_vector((container.up + 2) % 3));
  }
  const Vec3 right = normalized(cross(vertical, toward));
  return {right, cross(toward, right), toward};
}

struct Segment {
  Vec3 from;
  Vec3 to;
};

/// The lines that a drawing of the container needs: its creases, and its silhouette when it is
/// seen from the direction `toward`.
std::vector<Segment> outline(const Container& container, Vec3 toward);

}  // namespace grainpack
