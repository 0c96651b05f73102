#pragma once

#include "dem/neighbors/pair_list.hpp"

namespace grainpack {

struct AssignCell {
  GrainGrid grid;
  View<Grain> grains;
  View<std::uint32_t> cell;
  View<std::uint32_t> order;
  /// If not empty, 1 for the grains that are to follow all cells.
  View<const std::uint8_t> absent;

  LM_HOST_DEVICE void operator()(Index i) const {
    grains[i].position = grid.domain.wrap(grains[i].position);
    const bool is_absent = absent.size > 0 && absent[i] != 0;
    cell[i] =
        static_cast<std::uint32_t>(is_absent ? grid.cell_start.size - 1 : grid.cell_of(grains[i]));
    order[i] = static_cast<std::uint32_t>(i);
  }
};

struct OrderWithinCell {
  View<const std::uint32_t> cell;
  View<const std::uint32_t> cell_start;
  View<const std::uint32_t> order;
  View<const std::uint64_t> tags;
  View<std::uint32_t> ordered;

  LM_HOST_DEVICE void operator()(Index i) const {
    const Index first = cell_start[cell[i]];
    Index place = first;
    for (Index k = first; k < cell_start[cell[i] + 1]; ++k)
      place += tags[order[k]] < tags[order[i]] ? 1 : 0;
    ordered[place] = order[i];
  }
};

struct PairSearch {
  GrainGrid grid;
  View<const Grain> grains;
  double reach_factor;
  IdGroups groups;

  /// Calls `visit(neighbor, is_near)` for grains before grain i, among them all the near ones.
  template <class Visit>
  LM_HOST_DEVICE void for_each_earlier(Index i, Visit visit) const {
    groups.size > 0 ? scan_earlier<true>(i, visit) : scan_earlier<false>(i, visit);
  }

  /// Calls `scan(first, last, image, own)` with runs of those grains. `own` is grain i, moved to
  /// where it would meet them as it meets that image of them.
  template <class Scan>
  LM_HOST_DEVICE void for_each_earlier_run(Index i, Scan scan) const {
    const Grain own = grains[i];
    const Vec3 period = grid.domain.extent();
    const auto scan_earlier_part = [&](Index first, Index last, Image image) {
      // Of the grain's own images, one of each opposite two counts as earlier.
      last = std::min(last, i + (image.code < Image::home ? 1 : 0));
      const Vec3 centre =
          image.code == Image::home ? own.position : own.position - image.shift(period);
      scan(first, last, image, Grain{centre, own.radius});
    };
    for (int c = grid.class_of(own.radius); c >= 0; --c) {
      const double reach = reach_factor * (own.radius + grid.classes[c].largest_radius);
      grid.for_each_run(c, own.position, reach, scan_earlier_part);
    }
  }

  LM_HOST_DEVICE std::uint32_t first_of_group(Index i) const {
    return groups.ids[i] - groups.ids[i] % groups.size;
  }

 private:
  template <bool HasGroups, class Visit>
  LM_HOST_DEVICE void scan_earlier(Index i, Visit visit) const {
    const std::uint32_t own_group = HasGroups ? first_of_group(i) : 0;
    for_each_earlier_run(i, [&](Index first, Index last, Image image, const Grain& own) {
      for (Index j = first; j < last; ++j) {
        std::conditional_t<lm::on_device, const Grain, const Grain&> other = grains[j];
        const Vec3 apart = own.position - other.position;
        const double reach = reach_factor * (own.radius + other.radius);
        bool near = dot(apart, apart) <= reach * reach;
        if constexpr (HasGroups) near &= groups.ids[j] - own_group >= groups.size;
        visit(Neighbor::of(j, image), near);
      }
    });
  }
};

/// A row with fewer pairs than this is kept from the search that counts them. A longer one is rare,
/// and is searched for again.
inline constexpr int kept_row = 16;

struct CountEarlier {
  PairSearch search;
  View<std::uint32_t> count;
  /// `kept_row` places for each grain.
  View<std::uint32_t> kept;

  LM_HOST_DEVICE void operator()(Index i) const {
    std::uint32_t* const row = &kept[i * kept_row];
    std::uint32_t found = 0;
    search.for_each_earlier(i, [&](Neighbor neighbor, bool near) {
      // On the host, a grain that is not near is overwritten by the next, which spares a
      // mispredicted branch.
      if (near || !lm::on_device) row[found % kept_row] = neighbor.bits;
      found += near ? 1 : 0;
    });
    count[i] = found;
  }
};

/// Writes each pair into its later grain's row, and again as its other end sees it, keyed by that.
struct PairWriter {
  View<const std::uint32_t> start;
  View<std::uint32_t> entries;
  View<std::uint32_t> keys;
  View<std::uint32_t> mirrored;

  LM_HOST_DEVICE Index size(Index i) const { return start[i + 1] - start[i]; }

  LM_HOST_DEVICE void write(Index i, Index slot, Neighbor neighbor) const {
    entries[slot] = neighbor.bits;
    keys[slot] = static_cast<std::uint32_t>(neighbor.grain());
    mirrored[slot] = Neighbor::of(i, neighbor.image().opposite()).bits;
  }
};

struct ListKeptRows {
  PairWriter writer;
  View<const std::uint32_t> kept;
  /// The base-2 logarithm of the threads that share a row. On a GPU, they write side by side.
  int sharing;

  LM_HOST_DEVICE void operator()(Index thread) const {
    const Index i = thread >> sharing;
    const Index size = writer.size(i);
    if (size >= kept_row) return;
    const Index first = writer.start[i];
    for (Index k = thread - (i << sharing); k < size; k += 1 << sharing) {
      writer.write(i, first + k, {kept[i * kept_row + k]});
    }
  }
};

struct ListLongRows {
  PairWriter writer;
  PairSearch search;

  LM_HOST_DEVICE void operator()(Index i) const {
    if (writer.size(i) < kept_row) return;
    Index slot = writer.start[i];
    const Index end = writer.start[i + 1];
    search.for_each_earlier(i, [&](Neighbor neighbor, bool near) {
      if (near && slot < end) writer.write(i, slot++, neighbor);
    });
  }
};

}  // namespace grainpack
