// Slow and plain measurements that share no code with the product.
#pragma once

#include "dem/job/packing.hpp"

namespace grainpack::test {

/// The least surface distance between two grains, over all pairs. Negative if any overlap.
double least_grain_gap(const Packing& packing);

/// The least distance from a grain to the wall of a box, cylinder or sphere, or to the lid.
double least_wall_gap(const Packing& packing);

double grains_volume(const Packing& packing);

}  // namespace grainpack::test
