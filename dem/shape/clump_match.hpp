#pragma once

#include <optional>

#include "dem/shape/grain_shape.hpp"

namespace grainpack {

struct ClumpPose {
  Grain equivalent;
  Quaternion orientation;
};

/// Where a clump must be for its spheres to be these, in this order. They may be rounded to five
/// digits of its size. Empty if it has another shape.
std::optional<ClumpPose> match_clump(const GrainShape& clump, std::span<const Grain> spheres);

}  // namespace grainpack
