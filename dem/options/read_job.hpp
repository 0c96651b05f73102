// From settings to a job. These functions read the files that the settings name, and throw
// InputError.
#pragma once

#include "dem/job/job.hpp"
#include "dem/options/settings.hpp"
#include "dem/sieve/sieve_file.hpp"

namespace grainpack {

Job read_job(const Settings& settings, const Warn& warn);

Unit read_unit(const Settings& settings);

/// Sets the job's container and fit. Its unit is already set.
void read_container(const Settings& settings, Job& job, const Warn& warn);

/// Sets the job's sizes, and its diameters if listed. Its unit and container are already set.
void read_sizes(const Settings& settings, Job& job, const Warn& warn);

/// The two halves of `read_sizes` for `--sieve`.
SieveCurve read_sieve_curve(const Settings& settings);
SizeDistribution sieve_sizes(const Settings& settings, const SieveCurve& curve, const Job& job,
                             const Warn& warn);

/// The option that names the kind of container, or null.
const Setting* find_container(const Settings& settings);

}  // namespace grainpack
