#pragma once

#include "analysis/core/processes.hpp"
#include "lm_optimizer/exec/communicator.hpp"

namespace meparalel {

Communication communication_of(const lm::Communicator& processes);

/// What the processes have done so far. It is collective, and each gives the time that it has run.
Processes survey(lm::Communicator& processes, double seconds);

}  // namespace meparalel
