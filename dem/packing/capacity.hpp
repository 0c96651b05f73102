// Refuses at once what cannot fit.
#pragma once

#include "dem/job/job.hpp"
#include "lm_optimizer/exec/executor.hpp"

namespace grainpack {

/// Throws InputError, with the count that would fit, if the job exceeds a limit or the memory.
void check_capacity(const Job& job, const lm::Executor& exec);

}  // namespace grainpack
