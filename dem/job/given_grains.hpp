// The grains that a job was given, in the packing that it has made.
#pragma once

#include "dem/job/job.hpp"

namespace grainpack {

/// The start's grains are the packing's first, and get their own ids back. The fixed ones go before
/// all others, and new ones are numbered on from the highest id.
void restore_given_grains(const Job& job, Packing& packing);

/// That of all grains in the whole container, from one as the job has it.
double fraction_with_fixed(const Job& job, double solid_fraction);

}  // namespace grainpack
