// How far a time moves between two runs of one program.
#pragma once

#include "analysis/core/profile.hpp"

namespace meparalel {

/// In seconds.
double noise_of(const StageProfile& stage);
double noise_of(const Profile& profile);

/// The rule, in sentences.
std::string noise_rule();

}  // namespace meparalel
