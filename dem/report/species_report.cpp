#include "dem/report/species_report.hpp"
#include "dem/job/whole_bed.hpp"

namespace grainpack {
namespace {

struct SpeciesSum {
  Index count = 0;
  double volume = 0;
  double mass = 0;

  void operator+=(const SpeciesSum& more) {
    count += more.count;
    volume += more.volume;
    mass += more.mass;
  }
};

}  // namespace

std::vector<SpeciesContent> species_contents(const PackingReport& report) {
  if (report.species) return *report.species;
  const Packing& packing = report.packing;
  lm::Communicator& processes = packing.processes();
  if (!bed_has(packing, packing.species) && packing.materials.empty()) return {};
  std::vector<SpeciesSum> sums(
      std::max<std::size_t>(species_in_bed(packing), packing.materials.size()));
  std::vector<bool> is_counted(packing.body_count());
  SpeciesSum whole;
  for (Index row = 0; row < packing.count(); ++row) {
    const Index body = packing.body_place(row);
    if (is_counted[body] || !packing.is_measured(packing.whole(body).position)) continue;
    is_counted[body] = true;
    const double volume = grain_volume(2 * packing.whole(body).radius, packing.container.dim());
    const SpeciesSum own{1, volume, volume * packing.density_of(row, report.material)};
    sums[packing.species_of(row) - 1] += own;
    whole += own;
  }
  processes.sum_each(std::span(sums));
  whole = processes.sum(whole);
  std::vector<SpeciesContent> all(sums.size());
  for (std::size_t k = 0; k < all.size(); ++k) {
    all[k] = {k < packing.materials.size() ? packing.materials[k].name : std::to_string(k + 1),
              sums[k].count, sums[k].mass / whole.mass, sums[k].volume / whole.volume};
  }
  return all;
}

}  // namespace grainpack
