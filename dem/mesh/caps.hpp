// Closes the openings of a mesh.
#pragma once

#include <optional>
#include <vector>

#include "dem/mesh/regions.hpp"

namespace grainpack {

/// The regions of a mesh once its openings are capped. `inside` is a point that the user wants
/// to have in one of them.
Regions capped_regions(std::vector<Triangle> triangles, std::optional<Vec3> inside);

}  // namespace grainpack
