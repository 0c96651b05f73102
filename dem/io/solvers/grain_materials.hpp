// For programs that give a density to a material, and not to a grain.
#pragma once

#include <map>
#include <tuple>

#include "dem/report/packing_report.hpp"

namespace grainpack {

struct GrainMaterial {
  std::uint32_t species = 1;
  double density = 0;

  bool operator<(const GrainMaterial& other) const {
    return std::tie(species, density) < std::tie(other.species, other.density);
  }
};

/// Each pair of species and density that occurs, in order, with its grains' places in the packing.
using GrainMaterials = std::map<GrainMaterial, std::vector<Index>>;

inline GrainMaterials grain_materials(const PackingReport& report) {
  const Packing& packing = report.packing;
  GrainMaterials materials;
  for (Index i = 0; i < packing.count(); ++i) {
    materials[{packing.species_of(i), packing.density_of(i, report.material)}].push_back(i);
  }
  return materials;
}

}  // namespace grainpack
