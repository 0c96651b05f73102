#include "dem/report/species_report.hpp"

namespace grainpack {

std::vector<SpeciesContent> species_contents(const PackingReport& report) {
  const Packing& packing = report.packing;
  if (packing.species.empty() && packing.materials.empty()) return {};
  std::vector<SpeciesContent> all(
      std::max<std::size_t>(packing.species_count(), packing.materials.size()));
  std::vector<bool> is_counted(packing.body_count());
  SpeciesContent whole;
  for (Index row = 0; row < packing.count(); ++row) {
    const Index body = packing.body_place(row);
    if (is_counted[body] || !packing.is_measured(packing.whole(body).position)) continue;
    is_counted[body] = true;
    const double volume = grain_volume(2 * packing.whole(body).radius, packing.container.dim());
    for (SpeciesContent* sum : {&all[packing.species_of(row) - 1], &whole}) {
      ++sum->count;
      sum->volume_share += volume;
      sum->mass_share += volume * packing.density_of(row, report.material);
    }
  }
  for (std::size_t k = 0; k < all.size(); ++k) {
    all[k].name = k < packing.materials.size() ? packing.materials[k].name : std::to_string(k + 1);
    all[k].volume_share /= whole.volume_share;
    all[k].mass_share /= whole.mass_share;
  }
  return all;
}

}  // namespace grainpack
