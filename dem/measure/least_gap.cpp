#include "dem/measure/least_gap.hpp"

#include "dem/job/bodies.hpp"
#include "dem/measure/body_contacts.hpp"
#include "dem/measure/interior.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

/// The least of `gap(i, least so far)` over the measured rows of a sorted bed, if it is below
/// `bound`. As that shrinks, so do the searches. The chunks share nothing, so threads change
/// nothing.
template <class Gap>
std::optional<double> least_over_rows(const Packing& packing, const SortedBed& bed, double bound,
                                      const Gap& gap) {
  constexpr Index chunk_size = 4096;
  std::vector<double> least(lm::divide_up(bed.count(), chunk_size));
  const auto search = [&](Index chunk, Index first, Index last) {
    double found = bound;
    for (Index i = first; i < last; ++i) {
      if (is_row_measured(packing, bed.origin(i))) found = std::min(found, gap(i, found));
    }
    least[chunk] = found;
  };
  lm::for_each_chunk(bed.threads(), bed.count(), search, chunk_size);
  const double found = std::ranges::min(least);
  return found < bound ? std::optional(found) : std::nullopt;
}

/// More than the least gap. Rows that follow each other in a sorted bed mostly lie close.
double gap_bound(const Packing& packing, const SortedBed& bed) {
  double bound = 2 * norm(packing.container.bounds.extent());
  std::optional<Index> before;
  for (Index i = 0; i < bed.count(); ++i) {
    if (!is_row_measured(packing, bed.origin(i))) continue;
    if (before && packing.body_place(bed.origin(i)) != packing.body_place(bed.origin(*before)))
      bound = std::min(bound, norm(bed[i].position - bed[*before].position));
    before = i;
  }
  return bound;
}

std::optional<double> search_grain_gap(const Packing& packing, const SortedBed& bed) {
  const auto gap_around = [&](Index i, double least) {
    const auto row = static_cast<std::uint32_t>(bed.origin(i));
    bed.for_each_around(
        bed[i].position,
        [&](double radius) { return std::max(bed[i].radius + radius + least, 0.0); },
        [&](Index j, Vec3 offset) {
          const double reach = bed[i].radius + bed[j].radius + least;
          if (dot(offset, offset) >= reach * reach) return;
          const double gap = norm(offset) - (bed[i].radius + bed[j].radius);
          const auto other = static_cast<std::uint32_t>(bed.origin(j));
          if (gap >= least || !is_row_measured(packing, other)) return;
          // A sphere of the same body is where the body's arms put it, or a period from there.
          if (packing.body_place(row) == packing.body_place(other) &&
              norm(offset - (arm_of(packing, other) - arm_of(packing, row))) < 1e-3 * bed[i].radius)
            return;
          least = std::min(least, packing.is_convex()
                                      ? convex_gap(packing, {row, other, offset, gap}, least)
                                      : gap);
        },
        i + 1);
    return least;
  };
  return least_over_rows(packing, bed, gap_bound(packing, bed), gap_around);
}

std::optional<double> search_wall_gap(const Packing& packing, const SortedBed& bed) {
  const Interior interior(packing.vessel());
  const Walls& walls = interior.walls();
  const auto gap_at = [&](Index i, double least) {
    const double reach = std::max(bed[i].radius + least, 0.0);
    double nearest = walls.has_mesh() ? walls.mesh.distance(bed[i].position, reach) : reach;
    walls.for_each_plain_wall(bed[i].position, reach, [&](const WallContact& wall) {
      nearest = std::min(nearest, wall.distance);
    });
    if (nearest >= reach) return least;
    if (!packing.is_convex()) return nearest - bed[i].radius;
    return convex_wall_gap(packing, walls, bed.origin(i), std::min(least, nearest));
  };
  return least_over_rows(packing, bed, 2 * norm(packing.container.bounds.extent()), gap_at);
}

}  // namespace

LeastGap measure_least_gap(const Packing& packing, const SortedBed& bed,
                           std::span<const TouchingPair> contacts, double contact_gap) {
  LeastGap least{.walls = search_wall_gap(packing, bed)};
  if (!contacts.empty()) least.grains = std::ranges::min(contacts, {}, &TouchingPair::gap).gap;
  // Two small grains may be no contact, and yet closer than two large ones that are.
  const double all_listed =
      2 * contact_gap * std::ranges::min(packing.grains, {}, &Grain::radius).radius;
  if (!least.grains || *least.grains > all_listed) least.grains = search_grain_gap(packing, bed);
  return least;
}

}  // namespace grainpack
