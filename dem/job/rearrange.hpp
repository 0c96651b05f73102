// Packings that are made of another packing's grains.
#pragma once

#include <array>

#include "dem/job/packing.hpp"

namespace grainpack {

/// Moves the grains with their container, which is not a mesh.
void move_by(Packing& packing, Vec3 shift);

/// So many copies along each axis, where only a periodic one has more than 1. The first copy keeps
/// its ids, and each further one adds their range to them. The contacts stay as they were.
Packing tiled(const Packing& packing, std::array<Index, 3> copies);

/// Whether the ids of so many copies have room in 64 bits.
bool has_ids_for(const Packing& packing, Index copies);

/// Takes the spheres of each clump to the periodic images that lie round its centroid.
void unwrap_clumps(Packing& packing);

/// Wraps the rows and the bodies into the container's periodic cell.
void wrap_grains(Packing& packing);

/// Keeps these rows, which rise and are all those of their bodies. The packing has no tractions.
void keep_rows(Packing& packing, std::span<const Index> rows);

/// The values at these places. An empty column stays empty.
template <class Value>
std::vector<Value> picked(const std::vector<Value>& column, std::span<const Index> places) {
  std::vector<Value> kept;
  for (std::size_t k = 0; k < places.size() && !column.empty(); ++k)
    kept.push_back(column[places[k]]);
  return kept;
}

}  // namespace grainpack
