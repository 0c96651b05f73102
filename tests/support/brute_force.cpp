#include "tests/support/brute_force.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace grainpack::test {

double least_grain_gap(const Packing& packing) {
  const Domain& bounds = packing.container.bounds;
  double least = INFINITY;
  for (std::size_t i = 0; i < packing.grains.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Grain& a = packing.grains[i];
      const Grain& b = packing.grains[j];
      double squared = 0;
      for (int axis = 0; axis < 3; ++axis) {
        double apart = std::abs(a.position[axis] - b.position[axis]);
        if (bounds.periodic[axis])
          apart = std::min(apart, bounds.high[axis] - bounds.low[axis] - apart);
        squared += apart * apart;
      }
      least = std::min(least, std::sqrt(squared) - a.radius - b.radius);
    }
  }
  return least;
}

double least_wall_gap(const Packing& packing) {
  const Container& container = packing.container;
  const Domain& bounds = container.bounds;
  double least = INFINITY;
  for (const auto& [p, radius] : packing.grains) {
    for (int axis = 0; axis < bounds.dim; ++axis) {
      const double inside = std::min(p[axis] - bounds.low[axis], bounds.high[axis] - p[axis]);
      if (inside < 0 || !bounds.periodic[axis]) least = std::min(least, inside - radius);
    }
    if (container.kind->name == "cylinder" || container.kind->name == "sphere") {
      Vec3 out = p - 0.5 * (bounds.low + bounds.high);
      if (container.kind->name == "cylinder") out.z = 0;
      least = std::min(least, bounds.extent().x / 2 - norm(out) - radius);
    }
    if (container.fill_height) {
      const int up = container.up;
      least = std::min(least, bounds.low[up] + *container.fill_height - p[up] - radius);
    }
  }
  return least;
}

double grains_volume(const Packing& packing) {
  const int dim = packing.container.bounds.dim;
  double volume = 0;
  for (const Grain& grain : packing.grains) volume += std::pow(grain.radius, dim);
  return volume * M_PI * (dim == 3 ? 4.0 / 3 : 1);
}

}  // namespace grainpack::test
