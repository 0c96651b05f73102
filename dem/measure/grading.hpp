#pragma once

#include "dem/measure/statistics.hpp"

namespace grainpack {

/// Sets the solid fraction and the sizes. Each process gives the diameters of its own bodies, which
/// is quickest if they rise.
void measure_grading(std::vector<double> diameters, const Container& container,
                     lm::Communicator& processes, int threads, Statistics& statistics);

}  // namespace grainpack
