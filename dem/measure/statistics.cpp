#include "dem/measure/statistics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "dem/measure/body_contacts.hpp"
#include "dem/measure/contact_kernels.hpp"
#include "dem/measure/local_bed.hpp"
#include "dem/measure/mechanics.hpp"
#include "dem/model/size_distribution.hpp"
#include "dem/neighbors/contact_search.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

/// Each process gives the radii of its own bodies.
void measure_sizes(const LocalBed& bed, std::vector<double> sizes, Statistics& statistics) {
  const Container& container = bed.packing().container;
  lm::Communicator& processes = bed.processes();
  for (double& size : sizes) size *= 2;
  std::ranges::sort(sizes);
  const double solids = processes.sum(solid_volume(sizes, container.dim()));
  statistics.solid_fraction = solids / container.volume();
  statistics.smallest_diameter = processes.min(sizes.empty() ? infinity : sizes.front());
  statistics.largest_diameter = processes.max(sizes.empty() ? 0 : sizes.back());

  std::vector<double> passing(sizes.size() + 1);
  for (std::size_t k = 0; k < sizes.size(); ++k)
    passing[k + 1] = passing[k] + grain_volume(sizes[k], container.dim());
  // The least size that passes the share. Positive doubles are in the order of their bits, so a
  // bisection of those ends at a grain's very size.
  const auto size_at = [&](double share) {
    auto low = std::bit_cast<std::uint64_t>(statistics.smallest_diameter);
    auto high = std::bit_cast<std::uint64_t>(statistics.largest_diameter);
    while (low < high) {
      const std::uint64_t middle = std::midpoint(low, high);
      const auto end = std::ranges::upper_bound(sizes, std::bit_cast<double>(middle));
      if (processes.sum(passing[end - sizes.begin()]) < share * solids) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return std::bit_cast<double>(low);
  };
  statistics.d10 = size_at(0.1);
  statistics.d50 = size_at(0.5);
  statistics.d90 = size_at(0.9);
}

/// A shared bed's halo, for arrays that are in the order of a search, and on its executor.
class SortedHalo {
 public:
  SortedHalo(const LocalBed& bed, lm::Executor& exec, const ContactSearch& search) : ghosts_(exec) {
    if (!bed.is_shared()) return;
    const auto order = lm::to_host(exec, search.order());
    std::vector<std::uint32_t> sorted(order.size());
    for (std::uint32_t i = 0; i < order.size(); ++i) sorted[order[i]] = i;
    ghosts_.assign(std::span(sorted).subspan(bed.own_rows()));
    Shipment copies;
    for (Index k = 0; k < bed.halo().rows().size; ++k)
      copies.add(sorted[bed.halo().rows()[k]], static_cast<int>(bed.halo().destinations()[k]));
    transfer_ = copies.transfer(exec, bed.processes());
  }

  void update(View<std::uint8_t> flags) {
    if (transfer_) transfer_->send<std::uint8_t>(flags, flags, ghosts_.view());
  }

 private:
  lm::Buffer<std::uint32_t> ghosts_;
  std::optional<lm::Transfer> transfer_;
};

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

void measure_contacts(const LocalBed& bed, std::span<const double> radii, lm::Executor& exec,
                      Statistics& statistics) {
  const Packing& packing = bed.packing();
  lm::Communicator& processes = bed.processes();
  const Index count = packing.count();
  const WallBuffers wall_buffers(exec, packing.vessel());
  const Walls& walls = wall_buffers.view();
  ContactSearch search(exec, bed.is_shared() ? bed.searched_domain() : walls.box,
                       size_classes(radii), 1 + statistics.contact_gap);
  lm::Buffer<Grain> grains(exec, count);
  search.sort(lm::Buffer<Grain>(exec, bed.searched_grains()).view(), grains.view());
  search.find_pairs(grains.view());
  const GhostRows ghosts{search.order(), bed.own_rows()};
  SortedHalo halo(bed, exec, search);

  lm::Buffer<std::uint8_t> wall_contacts(exec, count);
  const TouchWallsAndGrains touch{.grains = grains.view(),
                                  .pairs = search.pairs(),
                                  .walls = walls,
                                  .contact_gap = statistics.contact_gap,
                                  .wall_contacts = wall_contacts.view(),
                                  .ghosts = ghosts};
  statistics.max_overlap = processes.max(lm::reduce(exec, count, touch).value);

  lm::Buffer<std::uint8_t> rattler(exec, count);
  lm::Buffer<std::uint8_t> next(exec, count);
  rattler.zero();
  const Vec3 down = (traits(packing.state).settles ? -1 : 0) * unit_vector(packing.container.up);
  const Index total = processes.sum(bed.own_rows());
  Backbone backbone{.grains = total};
  for (Index before = total + 1; backbone.grains < before; rattler.swap(next)) {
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
                                       .fixed_rows = packing.fixed_rows,
                                       .ghosts = ghosts});
    backbone = processes.sum(backbone);
    halo.update(next.view());
  }
  statistics.coordination =
      static_cast<double>(backbone.contacts) / std::max<Index>(backbone.grains, 1);
  statistics.rattler_fraction = static_cast<double>(total - backbone.grains) / total;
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
void measure_below_cut(const LocalBed& bed, int threads, Statistics& statistics) {
  const Packing& packing = bed.packing();
  lm::Communicator& processes = bed.processes();
  const int dim = packing.container.dim();
  double solids = 0;
  std::vector<double> radii;
  Index rattlers = 0;
  for (Index i = 0; i < bed.own_rows(); ++i) {
    const Grain& grain = packing.grains[i];
    solids += share_below_cut(packing, grain) * grain_volume(2 * grain.radius, dim);
    if (!packing.is_measured(grain.position)) continue;
    radii.push_back(grain.radius);
    rattlers += statistics.rattlers[i];
  }
  // Each contact between two held grains counts for whichever of them lies below.
  Index contacts = 0;
  const auto counts = [&](Index i) {
    return i < bed.own_rows() && statistics.rattlers[i] == 0 &&
           packing.is_measured(packing.grains[i].position);
  };
  for (Index i = 0; i < packing.count(); ++i) contacts += counts(i) ? statistics.contacts[i] : 0;
  for (const TouchingPair& pair : list_contacts(bed, threads)) {
    if (counts(pair.first) && statistics.rattlers[pair.second] != 0) --contacts;
    if (counts(pair.second) && statistics.rattlers[pair.first] != 0) --contacts;
  }
  const Index below = processes.sum(std::ssize(radii));
  rattlers = processes.sum(rattlers);
  statistics.coordination = 1.0 * processes.sum(contacts) / std::max<Index>(below - rattlers, 1);
  statistics.rattler_fraction = 1.0 * rattlers / below;
  measure_sizes(bed, std::move(radii), statistics);
  statistics.solid_fraction = processes.sum(solids) / packing.container.volume();
}

void average_contacts(const LocalBed& bed, Statistics& statistics) {
  const Packing& packing = bed.packing();
  Backbone all;
  Backbone held;
  for (Index i = 0; i < bed.own_rows(); ++i) {
    if (!packing.is_measured(packing.grains[i].position)) continue;
    const Backbone own{1, statistics.contacts[i]};
    all += own;
    if (own.contacts >= 2) held += own;
  }
  all = bed.processes().sum(all);
  held = bed.processes().sum(held);
  statistics.mean_coordination = 1.0 * all.contacts / all.grains;
  statistics.mechanical_coordination = 1.0 * held.contacts / std::max<Index>(held.grains, 1);
}

/// A body that the fill height cuts counts as its sphere of equal volume would.
void measure_bodies(LocalBed& bed, int threads, Statistics& statistics) {
  const Packing& packing = bed.packing();
  std::vector<double> radii;
  double solids = 0;
  for (const Body& body : std::span(packing.bodies).first(bed.own_bodies())) {
    if (packing.is_measured(body.position)) radii.push_back(body.radius);
    if (packing.is_cut)
      solids +=
          share_below_cut(packing, body) * grain_volume(2 * body.radius, packing.container.dim());
  }
  measure_sizes(bed, std::move(radii), statistics);
  if (packing.is_cut)
    statistics.solid_fraction = bed.processes().sum(solids) / packing.container.volume();
  measure_body_contacts(bed, threads, statistics);
}

void measure_spheres(const LocalBed& bed, lm::Executor& exec, Statistics& statistics) {
  const Packing& packing = bed.packing();
  std::vector<double> radii(packing.grains.size());
  std::ranges::transform(packing.grains, radii.begin(), &Grain::radius);
  measure_sizes(bed, {radii.begin(), radii.begin() + bed.own_rows()}, statistics);
  measure_contacts(bed, radii, exec, statistics);
  average_contacts(bed, statistics);
  if (packing.is_cut) measure_below_cut(bed, exec.threads(), statistics);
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
  LocalBed bed(packing, contact_gap, MeasureNeeds::geometry);
  if (!packing.shapes.empty()) {
    // A GPU's executor has one host thread, and this is all the host's work.
    const bool on_gpu = exec.backend() == lm::Backend::cuda;
    measure_bodies(bed, on_gpu ? lm::make_executor(lm::Backend::cpu)->threads() : exec.threads(),
                   statistics);
    statistics.orientation = measure_orientation(packing);
  } else {
    measure_spheres(bed, exec, statistics);
  }
  statistics.contacts = bed.for_given_rows(std::move(statistics.contacts));
  statistics.rattlers = bed.for_given_rows(std::move(statistics.rattlers));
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
