// Each process reads its job by itself. If one had a stale copy of a file, they would make one bed
// of two jobs, or wait for each other for ever.
#pragma once

#include "dem/job/job.hpp"
#include "dem/options/settings.hpp"

namespace grainpack {

/// Collective, and due before any call that depends on an option. Throws InputError on all
/// processes unless they have the same options, and those go with --mpi.
void check_shared_options(const Settings& settings, lm::Communicator& processes);

/// Collective. As `read_job_with_beds`, for a job that the processes are to make together. Throws
/// InputError on all unless they have read the same.
Job read_shared_job(const Settings& settings, const Warn& warn, lm::Communicator& processes);

}  // namespace grainpack
