#pragma once

#include <numbers>

#include "dem/model/vec3.hpp"

namespace grainpack {

/// A sphere, or a disc in 2D. The alignment lets a GPU load one with two instructions.
struct alignas(16) Grain {
  Vec3 position;
  double radius = 0;

  bool operator==(const Grain&) const = default;
};

/// Its area in 2D.
constexpr double grain_volume(double diameter, int dim) {
  return std::numbers::pi / (2 * dim) * diameter * diameter * (dim == 3 ? diameter : 1);
}

}  // namespace grainpack
