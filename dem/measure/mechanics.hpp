// The forces in a stressed or settled bed, measured from its grains and material alone. SI units.
#pragma once

#include <array>

#include "dem/measure/contacts.hpp"
#include "dem/model/material.hpp"

namespace grainpack {

struct Mechanics {
  /// The mean over the container's volume, wall contacts included. Compression is positive.
  /// In Pa, or in N/m in 2D.
  std::array<Vec3, 3> stress{};
  double mean_stress = 0;
  /// In N, over the contacts that overlap.
  double mean_contact_force = 0;
  /// The mean size of a grain's net force, over that. Grains have weight if the bed is settled.
  double unbalanced_force_ratio = 0;
};

/// By Hertz's law, in N. 0 across a gap.
double contact_force(const Packing& packing, const Material& material, const TouchingPair& contact);

Mechanics measure_mechanics(const Packing& packing, const Material& material, int threads = 0);

}  // namespace grainpack
