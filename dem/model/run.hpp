#pragma once

#include <string>
#include <vector>

#include "dem/model/job.hpp"

namespace grainpack {

/// How a packing was made.
struct Run {
  std::uint64_t seed = 1;
  lm::Backend backend = lm::Backend::serial;
  std::string processor;
  Solver solver = Solver::sparse;
  /// The cost after each LM iteration.
  std::vector<double> costs;
  Index inner_iterations = 0;
  /// From the random start to the last step.
  double solve_seconds = 0;

  Index iterations() const { return static_cast<Index>(costs.size()); }
};

}  // namespace grainpack
