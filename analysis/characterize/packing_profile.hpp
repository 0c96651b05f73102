#pragma once

#include <string>
#include <vector>

#include "analysis/core/profile.hpp"

namespace meparalel {

/// Runs `grainpack pack` with these options and with counters. The program is the one beside this
/// one. Throws std::runtime_error if it fails; its own message has then gone to standard error.
Profile profile_packing(const std::vector<std::string>& options);

}  // namespace meparalel
