#include "dem/measure/statistics.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dem/measure/body_contacts.hpp"
#include "dem/measure/contact_kernels.hpp"
#include "dem/measure/mechanics.hpp"
#include "dem/model/size_distribution.hpp"
#include "dem/neighbors/contact_search.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

void measure_sizes(const Container& container, std::vector<double> sizes, Statistics& statistics) {
  for (double& size : sizes) size *= 2;
  std::ranges::sort(sizes);
  const double solids = solid_volume(sizes, container.dim());
  statistics.solid_fraction = solids / container.volume();
  statistics.smallest_diameter = sizes.front();
  statistics.largest_diameter = sizes.back();

  std::size_t taken = 0;
  double passing = 0;
  const auto size_at = [&](double share) {
    while (passing < share * solids) passing += grain_volume(sizes[taken++], container.dim());
    return sizes[taken - 1];
  };
  statistics.d10 = size_at(0.1);
  statistics.d50 = size_at(0.5);
  statistics.d90 = size_at(0.9);
}

/// Takes the results for the sorted grains back to the order of the packing.
void label_grains(lm::Executor& exec, const ContactSearch& search,
                  const std::vector<std::uint8_t>& wall_contacts,
                  const std::vector<std::uint8_t>& rattlers, Statistics& statistics) {
  const auto order = lm::to_host(exec, search.order());
  const auto earlier = lm::to_host(exec, search.pairs().earlier.start);
  const auto later = lm::to_host(exec, search.pairs().later.start);
  statistics.contacts.resize(order.size());
  statistics.rattlers.resize(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::uint32_t touching = earlier[i + 1] - earlier[i] + later[i + 1] - later[i];
    statistics.contacts[order[i]] = static_cast<std::int32_t>(touching + wall_contacts[i]);
    statistics.rattlers[order[i]] = rattlers[i];
  }
}

void measure_contacts(const Packing& packing, std::span<const double> radii, lm::Executor& exec,
                      Statistics& statistics) {
  const Index count = packing.count();
  const WallBuffers wall_buffers(exec, packing.vessel());
  const Walls& walls = wall_buffers.view();
  ContactSearch search(exec, walls.box, size_classes(radii), 1 + statistics.contact_gap);
  lm::Buffer<Grain> grains(exec, count);
  search.sort(lm::Buffer<Grain>(exec, packing.grains).view(), grains.view());
  search.find_pairs(grains.view());

  lm::Buffer<std::uint8_t> wall_contacts(exec, count);
  const TouchWallsAndGrains touch{.grains = grains.view(),
                                  .pairs = search.pairs(),
                                  .walls = walls,
                                  .contact_gap = statistics.contact_gap,
                                  .wall_contacts = wall_contacts.view()};
  statistics.max_overlap = lm::reduce(exec, count, touch).value;

  lm::Buffer<std::uint8_t> rattler(exec, count);
  lm::Buffer<std::uint8_t> next(exec, count);
  rattler.zero();
  const Vec3 down = (traits(packing.state).settles ? -1 : 0) * unit_vector(packing.container.up);
  Backbone backbone{.grains = count};
  for (Index before = count + 1; backbone.grains < before; rattler.swap(next)) {
    before = backbone.grains;
    backbone = lm::reduce(exec, count,
                          FindRattlers{.grains = grains.view(),
                                       .pairs = search.pairs(),
                                       .walls = walls,
                                       .contact_gap = statistics.contact_gap,
                                       .typical_radius = statistics.d50 / 2,
                                       .down = down,
                                       .has_friction = packing.has_friction,
                                       .wall_contacts = wall_contacts.view(),
                                       .was_rattler = rattler.view(),
                                       .is_rattler = next.view(),
                                       .places = search.order(),
                                       .fixed_rows = packing.fixed_rows});
  }
  statistics.coordination =
      static_cast<double>(backbone.contacts) / std::max<Index>(backbone.grains, 1);
  statistics.rattler_fraction = static_cast<double>(count - backbone.grains) / count;
  label_grains(exec, search, wall_contacts.to_host(), rattler.to_host(), statistics);
}

/// The share of a grain's volume, or area in 2D, that lies below the fill height.
double share_below_cut(const Packing& packing, const Grain& grain) {
  const int up = packing.container.up;
  const double below =
      packing.container.filled_bounds().high[up] - grain.position[up] + grain.radius;
  return round_share_below(std::clamp(below / (2 * grain.radius), 0.0, 1.0),
                           packing.container.dim());
}

/// Replaces the means over all grains by those over the grains below the fill height.
void measure_below_cut(const Packing& packing, int threads, Statistics& statistics) {
  const int dim = packing.container.dim();
  double solids = 0;
  std::vector<double> radii;
  Index rattlers = 0;
  for (Index i = 0; i < packing.count(); ++i) {
    const Grain& grain = packing.grains[i];
    solids += share_below_cut(packing, grain) * grain_volume(2 * grain.radius, dim);
    if (!packing.is_measured(grain.position)) continue;
    radii.push_back(grain.radius);
    rattlers += statistics.rattlers[i];
  }
  // Each contact between two held grains counts for whichever of them lies below.
  Index contacts = 0;
  const auto counts = [&](Index i) {
    return statistics.rattlers[i] == 0 && packing.is_measured(packing.grains[i].position);
  };
  for (Index i = 0; i < packing.count(); ++i) contacts += counts(i) ? statistics.contacts[i] : 0;
  for (const TouchingPair& pair : list_contacts(packing, statistics.contact_gap, threads)) {
    if (counts(pair.first) && statistics.rattlers[pair.second] != 0) --contacts;
    if (counts(pair.second) && statistics.rattlers[pair.first] != 0) --contacts;
  }
  statistics.coordination = 1.0 * contacts / std::max<Index>(std::ssize(radii) - rattlers, 1);
  statistics.rattler_fraction = 1.0 * rattlers / std::ssize(radii);
  measure_sizes(packing.container, std::move(radii), statistics);
  statistics.solid_fraction = solids / packing.container.volume();
}

void average_contacts(const Packing& packing, Statistics& statistics) {
  Backbone all;
  Backbone held;
  for (Index i = 0; i < packing.count(); ++i) {
    if (!packing.is_measured(packing.grains[i].position)) continue;
    const Backbone own{1, statistics.contacts[i]};
    all += own;
    if (own.contacts >= 2) held += own;
  }
  statistics.mean_coordination = 1.0 * all.contacts / all.grains;
  statistics.mechanical_coordination = 1.0 * held.contacts / std::max<Index>(held.grains, 1);
}

/// A body that the fill height cuts counts as its sphere of equal volume would.
void measure_bodies(const Packing& packing, int threads, Statistics& statistics) {
  std::vector<double> radii;
  double solids = 0;
  for (const Body& body : packing.bodies) {
    if (packing.is_measured(body.position)) radii.push_back(body.radius);
    if (packing.is_cut)
      solids +=
          share_below_cut(packing, body) * grain_volume(2 * body.radius, packing.container.dim());
  }
  measure_sizes(packing.container, std::move(radii), statistics);
  if (packing.is_cut) statistics.solid_fraction = solids / packing.container.volume();
  measure_body_contacts(packing, threads, statistics);
  statistics.orientation = measure_orientation(packing);
}

/// Fixed grains overlap each other and the walls as they did in their file.
bool has_overlap_that_moves(const Packing& packing) {
  const auto overlaps = [&](const TouchingPair& pair) {
    return pair.gap < 0 && pair.second >= packing.fixed_rows;
  };
  const std::vector<double> dents = wall_overlaps(packing, packing.vessel());
  return std::ranges::any_of(list_contacts(packing, 0), overlaps) ||
         *std::max_element(dents.begin() + packing.fixed_rows, dents.end()) > 0;
}

}  // namespace

Statistics measure(const Packing& packing, lm::Executor& exec, double contact_gap) {
  const lm::ScopedStage stage(exec.observer(), lm::stage::measure);
  Statistics statistics{.contact_gap = contact_gap};
  if (!packing.bodies.empty()) {
    // A GPU's executor has one host thread, and this is all the host's work.
    const bool on_gpu = exec.backend() == lm::Backend::cuda;
    measure_bodies(packing,
                   on_gpu ? lm::make_executor(lm::Backend::cpu)->threads() : exec.threads(),
                   statistics);
    return statistics;
  }
  std::vector<double> radii(packing.grains.size());
  std::ranges::transform(packing.grains, radii.begin(), &Grain::radius);
  measure_sizes(packing.container, radii, statistics);
  measure_contacts(packing, radii, exec, statistics);
  average_contacts(packing, statistics);
  if (packing.is_cut) measure_below_cut(packing, exec.threads(), statistics);
  return statistics;
}

Statistics measure_and_check(const Packing& packing, lm::Executor& exec, double contact_gap) {
  Statistics statistics = measure(packing, exec, contact_gap);
  if (statistics.max_overlap != 0 && !traits(packing.state).bears_load &&
      (packing.fixed_rows == 0 || has_overlap_that_moves(packing))) {
    throw std::logic_error(fmt::format(
        "the packing fails its own check, with an overlap of {:g}; this is a bug in grainpack",
        statistics.max_overlap));
  }
  return statistics;
}

}  // namespace grainpack
