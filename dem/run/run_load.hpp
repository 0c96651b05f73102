#pragma once

#include "dem/run/outcome.hpp"

namespace grainpack {

/// The structure takes the longest to measure.
enum class Measure { basics, structure };

/// All of `grainpack inspect` and `convert` but the printing: reads a packing, measures it and
/// writes the outputs.
Outcome run_load(const Arguments& arguments, const Warn& warn, Measure depth);

}  // namespace grainpack
