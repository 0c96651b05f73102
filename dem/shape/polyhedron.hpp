#pragma once

#include <vector>

#include "dem/mesh/triangle.hpp"

namespace grainpack {

struct Polyhedron {
  std::vector<Vec3> corners;
  /// With their fronts outward.
  std::vector<Triangle> faces;
};

/// The triangles may face either way. Throws InputError, with the bare cause, unless they are the
/// closed surface of a convex solid.
Polyhedron convex_polyhedron(std::vector<Triangle> triangles);

/// Its corners are 1 from the origin along each axis.
std::vector<Triangle> cube_surface();

}  // namespace grainpack
