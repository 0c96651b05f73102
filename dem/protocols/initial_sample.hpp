// From a job to its grains and its container, before anything is solved.
#pragma once

#include <vector>

#include "dem/job/job.hpp"

namespace grainpack {

struct InitialSample {
  Container container;
  /// In the order of the ids.
  std::vector<double> diameters;
  /// The grains are first placed with their diameters times this.
  double start_scale = 1;
  /// As they are first placed. Only a free bed keeps it.
  double solid_fraction = 0;
};

/// The job's count, or about the one that follows from it. Quick, however large that is.
double expected_count(const Job& job);

/// Throws InputError if the job contradicts itself, or its grains cannot fit.
InitialSample draw_sample(const Job& job, const Warn& warn);

void recount(InitialSample& sample, const SizeDistribution& sizes, Index count);

/// Gives a sample the count that comes nearest to another solid fraction.
void refill(InitialSample& sample, const SizeDistribution& sizes, double solid_fraction);

}  // namespace grainpack
