#pragma once

namespace grainpack {

/// What the grains are made of, and the gravity that they feel. SI units.
struct Material {
  double density = 2650;
  double young = 1e8;
  double poisson = 0.3;
  double gravity = 9.81;
};

/// Two grains that overlap by d push each other with this times sqrt(R d) d, where 1 / R is the sum
/// of their curvatures. A rigid wall counts as flat, and pushes twice as hard.
constexpr double hertz_factor(const Material& material) {
  return 2 * material.young / (3 * (1 - material.poisson * material.poisson));
}

}  // namespace grainpack
