// Which stage each moment of a run, and each of the GPU's operations, is charged to.
#pragma once

#include "analysis/core/profile.hpp"

namespace meparalel {

/// Fills in the timeline, and the stages with all that was measured of them.
void charge_stages(Profile& profile);

}  // namespace meparalel
