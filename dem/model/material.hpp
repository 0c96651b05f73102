#pragma once

namespace grainpack {

/// What the grains are made of, and the gravity that they feel. SI units.
struct Material {
  double density = 2650;
  double young = 1e8;
  double poisson = 0.3;
  double gravity = 9.81;
};

}  // namespace grainpack
