// A grain's thickness, width and length, as calipers would measure them.
#pragma once

#include "dem/shape/grain_shape.hpp"

namespace grainpack {

double extent_along(const GrainShape& shape, Vec3 direction);

/// The direction in which a shape is thinnest, the thinnest one across that, and the third. In 2D
/// the third is z. The principal axes would not serve, since for a cube any three are principal.
Tensor caliper_axes(const GrainShape& shape);

}  // namespace grainpack
