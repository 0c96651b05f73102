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

/// What the grains are made of, and the gravity that they feel. SI units.
struct Material {
  double density = 2650;
  double young = 1e8;
  double poisson = 0.3;
  double gravity = 9.81;

  bool operator==(const Material&) const = default;
};

/// Four thirds of the effective modulus of two grains, as `HertzLaw` takes it.
constexpr double hertz_factor(const Material& material) {
  return 2 * material.young / (3 * (1 - material.poisson * material.poisson));
}

}  // namespace grainpack
