// What `grainpack speedup --processes` measured. Each time is from a whole `pack` command.
#pragma once

#include "analysis/core/profile_json.hpp"
#include "dem/speedup/study.hpp"

namespace grainpack::timing {

struct ProcessCase {
  Index count = 0;
  /// Empty for the plain run, which has no MPI.
  std::optional<int> processes;

  bool operator==(const ProcessCase&) const = default;
};

/// "4 processes", or "the plain run".
std::string label(const ProcessCase& what);

/// What one command says of itself.
struct Launch {
  double solve_seconds = 0;
  double command_seconds = 0;
  Index iterations = 0;
  std::string processor;
  meparalel::Resources resources;
};

struct ProcessRun {
  ProcessCase what;
  /// There is none if it was left out.
  std::vector<Launch> launches;
  std::optional<Cause> cause;
  std::string reason;

  Samples solve() const;
  Samples command() const;
  /// Of the solve: the mean over the processes and the launches. The plain run has none.
  std::optional<double> communication_share() const;
  /// All ghost spheres over all owned ones.
  std::optional<double> ghost_share() const;
  /// Of the largest process in any launch.
  std::optional<double> peak_bytes() const;
};

struct ProcessStudy {
  /// A program and its flags, without -n.
  std::vector<std::string> launcher;
  /// The cpu back end has one thread in each process.
  lm::Backend backend = lm::Backend::cpu;
  /// By count and then by processes, with the plain run first.
  std::vector<ProcessRun> runs;
  /// The most that other work took during a plain run.
  Load load;

  /// These three are against the plain run of the same count.
  std::optional<Ratio> speedup(const ProcessRun& run, Samples (ProcessRun::*times)() const) const;
  std::optional<double> efficiency(const ProcessRun& run) const;
  /// The largest process's peak over its share, which is the plain run's peak over the processes.
  std::optional<double> memory_over_share(const ProcessRun& run) const;
};

}  // namespace grainpack::timing
