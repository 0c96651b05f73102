#pragma once

#include "dem/model/size_distribution.hpp"

namespace grainpack {

/// The count at which one grain of the coarse end, d99.9 by mass, is 1% of the solids.
///
/// From this count on, no grain of `sizes.diameters(count)` is over 1% of `count * mean_volume()`,
/// and together they are within 1% of it. A whole number, which may be too large for an Index.
double fair_count(const SizeDistribution& sizes);

}  // namespace grainpack
