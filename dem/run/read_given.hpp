#pragma once

#include "dem/job/job.hpp"
#include "dem/options/settings.hpp"

namespace grainpack {

/// As `read_job`, with the beds of --start and --fixed.
Job read_job_with_beds(const Settings& settings, const Warn& warn);

}  // namespace grainpack
