#pragma once

#include "dem/measure/profile.hpp"
#include "dem/measure/sorted_bed.hpp"

namespace grainpack {

/// g(r) of the centres, out to five times `diameter` or the shortest period. Only shells that lie
/// wholly in the container count, so walls do not bend the curve down.
Profile pair_correlation(const SortedBed& bed, const Container& container, double diameter);

}  // namespace grainpack
