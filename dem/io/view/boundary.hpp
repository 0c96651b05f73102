#pragma once

#include <vector>

#include "dem/model/container.hpp"
#include "dem/model/mesh/triangle.hpp"

namespace grainpack {

/// All round a container, periodic faces included, with the fronts outward. Triangles that meet
/// share their corners exactly. In 2D they cover the container's area.
std::vector<Triangle> boundary(const Container& container);

}  // namespace grainpack
