// From a job to its grains and its container, before anything is solved.
#pragma once

#include <vector>

#include "dem/job/job.hpp"

namespace grainpack {

struct InitialSample {
  Container container;
  /// In the order of the ids. Each of several processes has only its slice, from the place `first`.
  std::vector<double> diameters;
  Index first = 0;
  /// Of all the grains. The last is their volume.
  Index count = 0;
  double smallest = 0;
  double largest = 0;
  double solids = 0;
  /// The grains are first placed with their diameters times this.
  double start_scale = 1;
  /// As they are first placed. Only a free bed keeps it.
  double solid_fraction = 0;
  /// Of each batch, or of all grains where there is no mixture.
  std::vector<Index> counts;
  /// For each grain of a mixture.
  std::vector<std::uint32_t> batches;
};

/// The job's count, or about the one that follows from it. Quick, however large that is.
double expected_count(const Job& job);

/// Throws InputError if the job contradicts itself, or its grains cannot fit.
InitialSample draw_sample(const Job& job, const Warn& warn);

/// Of the bed that the job starts from, to fill a container that is fitted.
Vec3 start_stretch(const Job& job, const InitialSample& sample);

void set_counts(InitialSample& sample, const Job& job, std::vector<Index> counts);
/// With layers, the count is only about that.
void recount(InitialSample& sample, const Job& job, Index count);

/// Gives a sample the count that comes nearest to another solid fraction.
void refill(InitialSample& sample, const Job& job, double solid_fraction);

}  // namespace grainpack
