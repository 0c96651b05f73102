#pragma once

#include <functional>

#include "analysis/core/profile.hpp"
#include "analysis/kernels/catalog.hpp"

namespace meparalel {

/// Runs one version of each kernel once, at the size that `size` picks from its ladder, with
/// counters if it is on the GPU. The profile has one stage per kernel, named after it.
/// Throws if a result is wrong.
Profile profile_kernels(Model model, int Ladder::*size,
                        const std::function<void(const Kernel&)>& starting);

}  // namespace meparalel
