#pragma once

#include "dem/io/solvers/decks/scene.hpp"
#include "dem/mesh/triangle.hpp"

namespace grainpack {

/// The walls of a mesh or a sphere, in metres, and none for other shapes. A sphere's triangles lie
/// outside it, so that they cut no grain.
std::vector<Triangle> wall_triangles(const Scene& scene);

}  // namespace grainpack
