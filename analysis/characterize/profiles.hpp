#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/core/profile.hpp"
#include "analysis/kernels/catalog.hpp"

namespace meparalel {

/// Runs `grainpack pack` with these options and with counters. The program is the one beside this
/// one. Throws std::runtime_error if it fails; its own message has then gone to standard error.
Profile profile_packing(const std::vector<std::string>& options);

/// Runs one version of each kernel once, at the size that `size` picks from its ladder, with
/// counters if it is on the GPU. The profile has one stage per kernel, named after it.
/// Throws if a result is wrong.
Profile profile_kernels(Model model, int Ladder::* size,
                        const std::function<void(const Kernel&)>& starting);

}  // namespace meparalel
