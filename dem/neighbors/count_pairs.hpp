#pragma once

#include "dem/neighbors/search_kernels.hpp"

namespace grainpack {

/// As `for_each` over all grains, and with the same result. With AVX-512, it tries sixteen pairs at
/// a time.
void count_pairs(lm::Executor& exec, const CountEarlier& kernel);

}  // namespace grainpack
