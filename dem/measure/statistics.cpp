#include "dem/measure/statistics.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dem/measure/contact_kernels.hpp"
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
  Backbone backbone{.grains = count};
  for (Index before = count + 1; backbone.grains < before; rattler.swap(next)) {
    before = backbone.grains;
    backbone = lm::reduce(exec, count,
                          FindRattlers{.pairs = search.pairs(),
                                       .wall_contacts = wall_contacts.view(),
                                       .was_rattler = rattler.view(),
                                       .dim = walls.box.dim,
                                       .is_rattler = next.view()});
  }
  statistics.coordination =
      static_cast<double>(backbone.contacts) / std::max<Index>(backbone.grains, 1);
  statistics.rattler_fraction = static_cast<double>(count - backbone.grains) / count;
  label_grains(exec, search, wall_contacts.to_host(), rattler.to_host(), statistics);
}

}  // namespace

Statistics measure(const Packing& packing, lm::Executor& exec, double contact_gap) {
  const lm::ScopedStage stage(exec.observer(), lm::stage::measure);
  std::vector<double> radii(packing.grains.size());
  std::ranges::transform(packing.grains, radii.begin(), &Grain::radius);
  Statistics statistics{.contact_gap = contact_gap};
  measure_contacts(packing, radii, exec, statistics);
  measure_sizes(packing.container, std::move(radii), statistics);
  return statistics;
}

Statistics measure_and_check(const Packing& packing, lm::Executor& exec, double contact_gap) {
  Statistics statistics = measure(packing, exec, contact_gap);
  if (statistics.max_overlap != 0 && !traits(packing.state).bears_load) {
    throw std::logic_error(fmt::format(
        "the packing fails its own check, with an overlap of {:g}; this is a bug in grainpack",
        statistics.max_overlap));
  }
  return statistics;
}

}  // namespace grainpack
