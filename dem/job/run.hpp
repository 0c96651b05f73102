#pragma once

#include <string>
#include <vector>

#include "dem/job/job.hpp"
#include "lm_optimizer/solver/options.hpp"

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
  /// The mean net force on a grain over the mean contact force, in the last stage under load.
  std::optional<double> unbalanced_force_ratio;
  /// From the random start to the last step.
  double solve_seconds = 0;

  Index iterations() const { return static_cast<Index>(costs.size()); }

  void add(const lm::Iteration& iteration) {
    costs.push_back(iteration.cost);
    inner_iterations += iteration.inner_iterations;
  }

  void add(const lm::Summary& stage) {
    for (const lm::Iteration& iteration : stage.history) add(iteration);
  }
};

}  // namespace grainpack
