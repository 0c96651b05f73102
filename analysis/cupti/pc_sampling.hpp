#pragma once

#include <cuda.h>

#include <functional>

#include "analysis/cupti/code/modules.hpp"

namespace meparalel {

/// Samples the warps while `work` runs, which takes about `seconds` and waits for the GPU. This
/// cannot be done beside the range profiler. Throws std::runtime_error.
std::vector<PcSample> sample_warps(CUcontext context, double seconds,
                                   const std::function<void()>& work);

}  // namespace meparalel
