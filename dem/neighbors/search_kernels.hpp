#pragma once

#include "dem/neighbors/pair_list.hpp"

namespace grainpack {

struct AssignCell {
  GrainGrid grid;
  View<Grain> grains;
  View<std::uint32_t> cell;
  View<std::uint32_t> order;

  LM_HOST_DEVICE void operator()(Index i) const {
    grains[i].position = grid.domain.wrap(grains[i].position);
    cell[i] = static_cast<std::uint32_t>(grid.cell_of(grains[i]));
    order[i] = static_cast<std::uint32_t>(i);
  }
};

struct PairSearch {
  GrainGrid grid;
  View<const Grain> grains;
  double reach_factor;

  /// Calls `visit(neighbor, is_near)` for grains before grain i, among them all the near ones.
  template <class Visit>
  LM_HOST_DEVICE void for_each_earlier(Index i, Visit visit) const {
    const Grain own = grains[i];
    const Vec3 period = grid.domain.extent();
    const auto scan = [&](Index first, Index last, Image image) {
      // Of the grain's own images, one of each opposite two counts as earlier.
      last = std::min(last, i + (image.code < Image::home ? 1 : 0));
      const Vec3 centre =
          image.code == Image::home ? own.position : own.position - image.shift(period);
      for (Index j = first; j < last; ++j) {
        const Grain other = grains[j];
        const Vec3 apart = centre - other.position;
        const double reach = reach_factor * (own.radius + other.radius);
        visit(Neighbor::of(j, image), dot(apart, apart) <= reach * reach);
      }
    };
    for (int c = grid.class_of(own.radius); c >= 0; --c) {
      const double reach = reach_factor * (own.radius + grid.classes[c].largest_radius);
      grid.for_each_run(c, own.position, reach, scan);
    }
  }
};

struct CountEarlier {
  PairSearch search;
  View<std::uint32_t> count;

  LM_HOST_DEVICE void operator()(Index i) const {
    std::uint32_t found = 0;
    search.for_each_earlier(i, [&](Neighbor, bool near) { found += near ? 1 : 0; });
    count[i] = found;
  }
};

struct ListEarlier {
  PairSearch search;
  View<const std::uint32_t> start;
  View<std::uint32_t> entries;

  LM_HOST_DEVICE void operator()(Index i) const {
    const Index end = start[i + 1];
    Index slot = start[i];
    // A grain that is not near is overwritten by the next, which spares a mispredicted branch.
    search.for_each_earlier(i, [&](Neighbor neighbor, bool near) {
      if (slot < end) entries[slot] = neighbor.bits;
      slot += near ? 1 : 0;
    });
  }
};

/// Writes each pair as its other end sees it, keyed by that end.
struct MirrorPairs {
  NeighborRows earlier;
  View<std::uint32_t> keys;
  View<std::uint32_t> entries;

  LM_HOST_DEVICE void operator()(Index i) const {
    for (Index slot = earlier.start[i]; slot < earlier.start[i + 1]; ++slot) {
      const Neighbor neighbor{earlier.entries[slot]};
      keys[slot] = static_cast<std::uint32_t>(neighbor.grain());
      entries[slot] = Neighbor::of(i, neighbor.image().opposite()).bits;
    }
  }
};

}  // namespace grainpack
