#pragma once

#include <array>
#include <vector>

#include "dem/mesh/triangle.hpp"

namespace grainpack {

/// Corners in order around a closed loop.
using Polygon = std::vector<Vec3>;

/// The sum of the area vectors of any triangles that span the loop.
Vec3 spanned_area(const Polygon& polygon);

/// Spans the loop with triangles of its own corners. It need be neither convex nor flat.
std::vector<std::array<int, 3>> triangulate(const Polygon& polygon);

/// The parts of a convex polygon behind and in front of a plane. Corners within `tolerance` of the
/// plane go to both.
std::array<Polygon, 2> split(const Polygon& polygon, Vec3 origin, Vec3 normal, double tolerance);

}  // namespace grainpack
