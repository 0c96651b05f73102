#pragma once

namespace grainpack {

/// What the grains are made of, and the gravity that they feel. SI units.
struct Material {
  double density = 2650;
  double young = 1e8;
  double poisson = 0.3;
  double gravity = 9.81;
};

/// Four thirds of the effective modulus of two grains, as `HertzLaw` takes it.
constexpr double hertz_factor(const Material& material) {
  return 2 * material.young / (3 * (1 - material.poisson * material.poisson));
}

}  // namespace grainpack
