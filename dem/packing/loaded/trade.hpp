#pragma once

#include "dem/packing/attempt.hpp"

namespace grainpack {

/// The factor by which the bed's radii have grown since it was made.
double common_size_factor(Bed& bed);

/// Lets the grains of a compressed bed trade sizes. Radii are unknowns, each held by a spring to
/// the size of its present rank. The springs stiffen, and the bed ends with its own sizes, times
/// one factor. Returns the strain that it is then under.
double trade_sizes(Attempt& attempt);

}  // namespace grainpack
