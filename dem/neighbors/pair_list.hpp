#pragma once

#include "dem/neighbors/grain_grid.hpp"

namespace grainpack {

/// One image of one grain.
struct Neighbor {
  static constexpr int index_bits = 27;

  std::uint32_t bits;

  static constexpr Neighbor of(Index grain, Image image) {
    return {static_cast<std::uint32_t>(grain) | image.code << index_bits};
  }
  constexpr Index grain() const { return bits & ((1U << index_bits) - 1); }
  constexpr Image image() const { return {bits >> index_bits}; }
};

/// Grains whose ids are in one run of so many make no pairs. With a size of 0, all do.
struct IdGroups {
  View<const std::uint32_t> ids;
  std::uint32_t size = 0;
};

/// Rows of any length, one per grain.
struct NeighborRows {
  View<const std::uint32_t> start;
  View<const std::uint32_t> entries;

  LM_HOST_DEVICE Index size(Index i) const { return start[i + 1] - start[i]; }
  LM_HOST_DEVICE Neighbor at(Index i, Index k) const { return {entries[start[i] + k]}; }
};

/// The pairs of grains that were near when the list was built. In a narrow periodic box, a grain
/// can be near several images of another, and near its own.
struct PairList {
  /// Each pair once, in the row of its later grain. That one is of the same size class or a
  /// smaller one, so these rows are short.
  NeighborRows earlier;
  /// Each pair again, in the row of its earlier grain.
  NeighborRows later;
  Vec3 period;

  /// From a neighbour's centre to the grain's own. Exactly opposite for the pair's two ends.
  LM_HOST_DEVICE Vec3 separation(const Grain& own, const Grain& other, Image image) const {
    const Vec3 direct = own.position - other.position;
    return image.code == Image::home ? direct : direct - image.shift(period);
  }
};

}  // namespace grainpack
