// What each state asks of a job.
#pragma once

#include "dem/job/job.hpp"

namespace grainpack {

/// Throws InputError if the job's amount, container or solver does not go with its state.
void check_state(const Job& job);

/// The solid fraction at which the job's grains are first placed: the one asked for, or for the
/// other states an estimate of the one that they will reach. Empty if a free bed's is implied.
std::optional<double> starting_fraction(const Job& job);

}  // namespace grainpack
