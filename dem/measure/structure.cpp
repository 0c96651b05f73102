#include "dem/measure/structure.hpp"

#include "dem/measure/mechanics.hpp"
#include "dem/measure/profiles.hpp"

namespace grainpack {
namespace {

void measure_overlaps(const Packing& packing, std::span<const TouchingPair> contacts,
                      Structure& structure) {
  double sum = 0;
  for (const TouchingPair& contact : contacts) {
    if (contact.gap >= 0) continue;
    ++structure.overlaps;
    sum -= contact.gap / (2 * std::min(packing.grains[contact.first].radius,
                                       packing.grains[contact.second].radius));
  }
  structure.mean_overlap = sum / std::max<Index>(structure.overlaps, 1);
}

void measure_fabric(std::span<const TouchingPair> contacts, int dim, Structure& structure) {
  if (contacts.empty()) return;
  auto& fabric = structure.fabric;
  for (const TouchingPair& contact : contacts) {
    const Vec3 normal = contact.normal();
    for (int row = 0; row < dim; ++row) fabric[row] = fabric[row] + normal[row] * normal;
  }
  double squares = 0;
  for (int row = 0; row < dim; ++row) {
    fabric[row] = (1.0 / contacts.size()) * fabric[row];
    const Vec3 deviator = fabric[row] - (1.0 / dim) * unit_vector(row);
    squares += dot(deviator, deviator);
  }
  structure.anisotropy = std::sqrt(squares * dim / (dim - 1));
}

Packing below_cut(const Packing& whole) {
  Packing part{.container = whole.container, .unit = whole.unit, .grains = whole.grains};
  std::erase_if(part.grains,
                [&](const Grain& grain) { return !whole.is_measured(grain.position); });
  return part;
}

}  // namespace

Structure measure_structure(const Packing& whole, double contact_gap, int threads) {
  const std::optional<Packing> part = whole.is_cut ? std::optional(below_cut(whole)) : std::nullopt;
  const Packing& packing = part ? *part : whole;
  const Container& container = packing.container;
  Structure structure;
  for (const Grain& grain : packing.grains) structure.mean_diameter += 2 * grain.radius;
  structure.mean_diameter /= packing.count();
  {
    const std::vector<TouchingPair> contacts = list_contacts(packing, contact_gap, threads);
    structure.contacts = std::ssize(contacts);
    measure_overlaps(packing, contacts, structure);
    measure_fabric(contacts, container.dim(), structure);
  }
  structure.order = measure_bond_order(packing, threads);

  const SortedBed bed(packing.grains, container.bounds, 1, threads);
  structure.pair_correlation = pair_correlation(bed, container, structure.mean_diameter);
  // Grains whose centres lie above the fill height fill some room below it.
  PorosityProfiles porosity =
      part ? porosity_profiles(SortedBed(whole.grains, container.bounds, 1, threads), container,
                               structure.mean_diameter)
           : porosity_profiles(bed, container, structure.mean_diameter);
  structure.porosity_by_height = std::move(porosity.by_height);
  structure.porosity_by_wall_distance = std::move(porosity.by_wall_distance);
  return structure;
}

}  // namespace grainpack
