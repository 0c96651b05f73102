// The narrowest clearances in a bed, which the cells of a mesh of its pores have to resolve.
#pragma once

#include "dem/measure/mechanics.hpp"
#include "dem/measure/sorted_bed.hpp"

namespace grainpack {

/// Between surfaces, and negative for an overlap. Only the grains that are measured count.
struct LeastGap {
  /// Between two bodies, or a body and its periodic image. None for a lone body between walls.
  std::optional<double> grains;
  /// Obstacles are walls, and the fill height is one if it is a lid. None without walls.
  std::optional<double> walls;
};

/// `bed` has the bounding spheres of the packing's rows. `contacts` are all pairs within
/// `contact_gap`, and mostly spare a search.
LeastGap measure_least_gap(const Packing& packing, const SortedBed& bed,
                           std::span<const TouchingPair> contacts, double contact_gap);

}  // namespace grainpack
