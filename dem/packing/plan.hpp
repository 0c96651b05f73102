// From a job to its grains and its container, before anything is solved.
#pragma once

#include <vector>

#include "dem/model/job.hpp"

namespace grainpack {

struct Plan {
  Container container;
  /// In the order of the ids.
  std::vector<double> diameters;
  double solid_fraction = 0;
};

/// The job's count, or about the one that follows from it. Quick, however large that is.
double expected_count(const Job& job);

/// Throws InputError if the job contradicts itself, or its grains cannot fit.
Plan make_plan(const Job& job, const Warn& warn);

}  // namespace grainpack
