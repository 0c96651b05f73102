// The protocol of the state `free`: LM stages that take a random start to no overlap.
#pragma once

#include <functional>

#include "dem/model/run.hpp"
#include "dem/packing/bed.hpp"

namespace grainpack {

/// Called after each LM iteration with the share of the work that seems done. It may throw.
using OnIteration = std::function<void(double share)>;

/// Fills an empty bed and moves its grains apart. Adds its iterations to `run`.
/// Returns false if the minimisation stalls with overlaps left.
bool separate(Bed& bed, Run& run, const OnIteration& on_iteration);

/// After a stall: the factor by which the grains would have to shrink in order to fit.
double fitting_size_factor(Bed& bed, Run& run, const OnIteration& on_iteration);

}  // namespace grainpack
