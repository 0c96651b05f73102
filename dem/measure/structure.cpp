#include "dem/measure/structure.hpp"

#include "dem/job/bodies.hpp"
#include "dem/measure/body_contacts.hpp"
#include "dem/measure/core_porosity.hpp"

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

void measure_diameters(const Packing& spheres, Structure& structure) {
  const auto [least, most] = std::ranges::minmax(spheres.grains, {}, &Grain::radius);
  double volume = 0;
  double surface = 0;
  for (const Grain& grain : spheres.grains) {
    structure.mean_diameter += 2 * grain.radius;
    const double own = grain_volume(2 * grain.radius, spheres.container.dim());
    volume += own;
    surface += own / (2 * grain.radius);
  }
  structure.mean_diameter /= spheres.count();
  // Equal grains get their own diameter, without the rounding of the sums.
  structure.sauter_diameter = std::clamp(volume / surface, 2 * least.radius, 2 * most.radius);
}

/// Whether the solid is the sum of single spheres, to about 1e-4 of itself.
bool is_sum_of_spheres(const Packing& packing, std::span<const TouchingPair> contacts,
                       const Structure& structure) {
  constexpr double most_share = 1e-4;
  // In diameters. A wall this deep in a sphere cuts off 3e-4 of it.
  constexpr double most_dent = 0.01;
  if (!packing.bodies.empty() ||
      structure.least_gap.walls.value_or(0) < -most_dent * structure.sauter_diameter)
    return false;
  double lenses = 0;
  for (const TouchingPair& pair : contacts) {
    if (pair.gap >= 0) continue;
    const double radius =
        1 / (1 / packing.grains[pair.first].radius + 1 / packing.grains[pair.second].radius);
    lenses += packing.container.dim() == 3
                  ? std::numbers::pi * radius * pair.gap * pair.gap
                  : -4.0 / 3 * pair.gap * std::sqrt(-2 * radius * pair.gap);
  }
  return lenses <= most_share * solid_volume(packing);
}

void measure_core(const Packing& packing, const PoreProbe& probe, bool is_sum,
                  Structure& structure) {
  // They trace the first trough smoothly. A bed of more than 200 diameters across gets fewer.
  constexpr double surfaces_per_diameter = 20;
  constexpr double most_surfaces = 2000;
  const double diameter = structure.sauter_diameter;
  std::optional<Core> core = find_core(packing, structure.porosity_by_height, diameter);
  if (!core) return;
  core->is_exact = is_sum && has_exact_geometry(packing.container, *core);
  const std::optional<double> porosity =
      core->is_exact ? exact_core_porosity(packing, *core) : probed_core_porosity(probe, *core);
  if (!porosity) return;
  core->porosity = *porosity;
  structure.core = core;
  if (packing.container.round_axes() == 0) return;

  const double steps = surfaces_per_diameter * RadialSpan(packing.container).width() / diameter;
  const int surfaces = static_cast<int>(std::clamp(std::round(steps), 1.0, most_surfaces));
  structure.radial_porosity = core->is_exact
                                  ? exact_radial_porosity(packing, *core, surfaces, probe.threads())
                                  : probed_radial_porosity(probe, *core, surfaces, diameter);
  structure.correlations = correlations_for(packing, *core, structure.radial_porosity, diameter);
}

}  // namespace

Structure measure_structure(const Packing& whole, double contact_gap, int threads) {
  const std::optional<Packing> part =
      whole.is_cut || !whole.bodies.empty() ? std::optional(measured_spheres(whole)) : std::nullopt;
  const Packing& packing = part ? *part : whole;
  const Container& container = packing.container;
  Structure structure;
  measure_diameters(packing, structure);
  structure.order = measure_bond_order(packing, threads);

  std::vector<TouchingPair> contacts = list_contacts(whole, contact_gap, threads);
  std::erase_if(contacts, [&](const TouchingPair& pair) {
    return !is_row_measured(whole, pair.first) || !is_row_measured(whole, pair.second);
  });
  structure.contacts = std::ssize(contacts);
  measure_overlaps(whole, contacts, structure);
  measure_fabric(whole, contacts, structure);

  const SortedBed bed(packing.grains, container.bounds, 1, threads);
  structure.pair_correlation = pair_correlation(bed, container, structure.mean_diameter);

  // Grains whose centres lie above the fill height fill some room below it.
  std::optional<SortedBed> bounding;
  if (part) bounding.emplace(bounding_spheres(whole), container.bounds, 1, threads);
  const SortedBed& rows = bounding ? *bounding : bed;
  structure.least_gap = measure_least_gap(whole, rows, contacts, contact_gap);
  const PoreProbe probe(rows, whole);
  PorosityProfiles porosity = porosity_profiles(probe, structure.mean_diameter);
  structure.porosity_by_height = std::move(porosity.by_height);
  structure.porosity_by_wall_distance = std::move(porosity.by_wall_distance);
  measure_core(whole, probe, is_sum_of_spheres(whole, contacts, structure), structure);
  return structure;
}

}  // namespace grainpack
