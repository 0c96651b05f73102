// Which runs are made, and which are left out, so that no case outlasts its budget.
#pragma once

#include "dem/speedup/machine_load.hpp"
#include "dem/speedup/study.hpp"

namespace grainpack::timing {

struct Ladder {
  /// On each rung, those of one solver take turns, and start in this order.
  std::vector<Method> methods;
  /// Rising.
  std::vector<Index> counts;
  int repeats = 5;
  /// Seconds for all the runs of one case.
  double budget = 10;
  /// Seconds for any one run.
  std::optional<double> time_limit;
  bool times_commands = true;
};

/// One checked solve.
struct Solve {
  Index count = 0;
  Index iterations = 0;
  double seconds = 0;
  /// With the set-up and the check. This is what the budget pays.
  double wall_seconds = 0;
  std::string processor;
  /// Empty unless it was watched.
  std::vector<meparalel::StageTotal> stages;
  /// The part of `wall_seconds` in which the calling thread was not running.
  double waited_seconds = 0;
};

/// Makes the runs. Tests put their own in its place.
class Runner {
 public:
  virtual ~Runner() = default;

  /// Loads the method's libraries, and then solves a tiny job.
  virtual Solve warm_up(const Method& method) = 0;
  /// Throws InputError if the case cannot fit in memory.
  virtual void check_room(const Case& what) = 0;
  /// Throws as `generate` does, and if the packing fails its check.
  virtual Solve solve(const Case& what, double time_limit, bool watched) = 0;
  /// The seconds of the whole `pack` command. Throws TimeLimit, or std::runtime_error if it fails.
  virtual double command(const Case& what, double time_limit) = 0;
  virtual LoadClocks load_clocks() = 0;
};

/// Without `cpu_share`.
Load load_between(const LoadClocks& start, const LoadClocks& end);

/// Measures each case, or leaves it out. `say` is told of each as it ends. Throws Unreachable or
/// InputError if the job itself is at fault, and not just its lower rungs.
Study climb(const Ladder& ladder, Runner& runner, const Warn& say);

}  // namespace grainpack::timing
