#include "dem/measure/structure.hpp"

#include "dem/job/bodies.hpp"
#include "dem/measure/body_contacts.hpp"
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

void measure_fabric(const Packing& packing, std::span<const TouchingPair> contacts,
                    Structure& structure) {
  const int dim = packing.container.dim();
  if (contacts.empty()) return;
  auto& fabric = structure.fabric;
  for (const TouchingPair& contact : contacts) {
    const Vec3 normal = contact_normal(packing, contact);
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

/// A sphere of equal volume for each body that is measured.
Packing measured_spheres(const Packing& whole) {
  Packing part{
      .container = whole.container, .unit = whole.unit, .grains = equivalent_spheres(whole)};
  std::erase_if(part.grains,
                [&](const Grain& grain) { return !whole.is_measured(grain.position); });
  return part;
}

}  // namespace

Structure measure_structure(const Packing& whole, double contact_gap, int threads) {
  const std::optional<Packing> part =
      whole.is_cut || !whole.bodies.empty() ? std::optional(measured_spheres(whole)) : std::nullopt;
  const Packing& packing = part ? *part : whole;
  const Container& container = packing.container;
  Structure structure;
  for (const Grain& grain : packing.grains) structure.mean_diameter += 2 * grain.radius;
  structure.mean_diameter /= packing.count();
  {
    std::vector<TouchingPair> contacts = list_contacts(whole, contact_gap, threads);
    const auto is_measured = [&](Index row) {
      return whole.is_measured(whole.whole(whole.body_place(row)).position);
    };
    std::erase_if(contacts, [&](const TouchingPair& pair) {
      return !is_measured(pair.first) || !is_measured(pair.second);
    });
    structure.contacts = std::ssize(contacts);
    measure_overlaps(whole, contacts, structure);
    measure_fabric(whole, contacts, structure);
  }
  structure.order = measure_bond_order(packing, threads);

  const SortedBed bed(packing.grains, container.bounds, 1, threads);
  structure.pair_correlation = pair_correlation(bed, container, structure.mean_diameter);
  // Grains whose centres lie above the fill height fill some room below it.
  PorosityProfiles porosity =
      part ? porosity_profiles(SortedBed(bounding_spheres(whole), container.bounds, 1, threads),
                               whole, structure.mean_diameter)
           : porosity_profiles(bed, whole, structure.mean_diameter);
  structure.porosity_by_height = std::move(porosity.by_height);
  structure.porosity_by_wall_distance = std::move(porosity.by_wall_distance);
  return structure;
}

}  // namespace grainpack
