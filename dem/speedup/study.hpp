// What `grainpack speedup` measured, and the comparisons that follow from it.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/core/plot.hpp"
#include "analysis/core/stage_clock.hpp"
#include "dem/job/job.hpp"

namespace grainpack::timing {

inline constexpr std::array all_solvers{Solver::sparse, Solver::dense};

/// One way to run the job.
struct Method {
  Solver solver = Solver::sparse;
  lm::Backend backend = lm::Backend::serial;
  /// Of the host. Only the cpu back end has more than one.
  int threads = 1;

  bool operator==(const Method&) const = default;
};

struct Case {
  Method method;
  Index count = 0;

  bool operator==(const Case&) const = default;
};

/// "serial sparse", or "cpu sparse on 4 threads".
std::string label(const Method& method);

/// The timed runs of one thing. There may be none.
struct Samples {
  std::vector<double> seconds;

  std::optional<double> median() const;
  /// The slowest less the fastest, over the median. One run has no spread.
  std::optional<double> spread() const;
  /// The standard deviation of their logarithms. It needs two runs.
  std::optional<double> log_deviation() const;
};

/// Runs that follow each other can agree better than those of another day or another build, so no
/// time is taken to be surer than by this share.
inline constexpr double least_timing_noise = 0.02;

/// Of two median times.
struct Ratio {
  double value = 1;
  /// At 95% confidence. Empty if each was timed only once.
  std::optional<meparalel::Interval> interval;

  /// Whether the two times may be the same. Empty without an interval.
  std::optional<bool> within_noise() const;
};

/// Empty if either has no runs.
std::optional<Ratio> ratio_of(const Samples& above, const Samples& below);

/// The system counts CPU time in ticks of 10 ms, so a shorter stretch tells nothing of the load.
inline constexpr double least_load_seconds = 0.25;

/// What else the machine did while the cases of one solver and count took their turns.
struct Load {
  /// Of `cpus`, those that other work kept busy, as a mean.
  std::optional<double> other_cores;
  int cpus = 1;
  /// The share of its time in which the serial case had a core.
  std::optional<double> cpu_share;

  bool is_busy() const;
};

struct Measured {
  Case what;
  std::string processor;
  Index iterations = 0;
  Samples solve;
  /// Of `grainpack pack`, from its start to its exit.
  Samples command;
  /// They add up to the solve time of one watched run. Empty if there was no time for it.
  std::vector<meparalel::StageTotal> stages;
  Load load;

  /// Zero for a stage that the run did not go through; empty if no run was watched.
  std::optional<double> share(std::string_view stage) const;
};

/// `Measured::solve` or `Measured::command`.
using Span = Samples Measured::*;

enum class Cause { too_slow, refused, jammed, failed };

std::string_view name(Cause cause);

struct LeftOut {
  Case what;
  Cause cause = Cause::too_slow;
  std::string reason;
};

/// How the GPU fares against the fastest CPU back end, with one solver.
struct Crossover {
  /// The rising counts at which the two can be compared.
  std::vector<Index> compared;
  /// The least of them from which the GPU stays ahead.
  std::optional<Index> from;
};

struct ProcessStudy;

struct Study {
  /// The options of `pack` that all cases share.
  meparalel::Facts job;
  /// By back end.
  meparalel::Facts hardware;
  /// How many threads can run at once. 0 if that is not known.
  int cores = 0;
  int repeats = 0;
  double budget = 0;
  /// What the reader must know, such as that there is no GPU.
  std::vector<std::string> notes;
  /// Both are in the order of solver, count, back end and threads.
  std::vector<Measured> runs;
  std::vector<LeftOut> left_out;
  /// Null without a ladder of processes.
  std::shared_ptr<const ProcessStudy> processes;

  /// Null if it was not measured.
  const Measured* find(const Case& what) const;
  /// The rising counts that have runs.
  std::vector<Index> counts(Solver solver) const;
  /// Serial first, and then by rising threads.
  std::vector<const Measured*> on_cpu(Solver solver, Index count) const;
  /// Whether it has more threads than there are cores.
  bool is_crowded(const Method& method) const { return cores > 0 && method.threads > cores; }
  /// One for each solver and back end. That of the cpu has the most threads that are not crowded.
  std::vector<Method> main_methods() const;

  /// Over the serial back end with the same solver and count. Serial's own has no interval.
  std::optional<Ratio> speedup(const Measured& run, Span span) const;
  /// The solve's speed-up over its threads. A GPU has none.
  std::optional<double> efficiency(const Measured& run) const;
  /// For a dense run, how many times as fast the sparse solver is on the same back end.
  std::optional<double> sparse_speedup(const Measured& run) const;
  Crossover crossover(Solver solver, Span span) const;
  /// The counts at which the GPU and the fastest CPU back end differ by no more than the noise.
  std::vector<Index> gpu_ties(Solver solver, Span span) const;
  /// Those of all runs.
  std::vector<std::string> stage_names() const;
};

}  // namespace grainpack::timing
