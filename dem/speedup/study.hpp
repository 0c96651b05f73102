// What `grainpack speedup` measured, and the comparisons that follow from it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/core/html.hpp"
#include "analysis/core/stage_clock.hpp"
#include "dem/job/job.hpp"

namespace grainpack::timing {

/// One way to run the job.
struct Method {
  Solver solver = Solver::sparse;
  lm::Backend backend = lm::Backend::serial;

  bool operator==(const Method&) const = default;
};

struct Case {
  Method method;
  Index count = 0;

  bool operator==(const Case&) const = default;
};

/// "serial sparse".
std::string label(const Method& method);

/// The timed runs of one thing. There may be none.
struct Samples {
  std::vector<double> seconds;

  std::optional<double> median() const;
  /// The slowest less the fastest, over the median. One run has no spread.
  std::optional<double> spread() const;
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

struct Study {
  /// The options of `pack` that all cases share.
  meparalel::Facts job;
  /// By back end.
  meparalel::Facts hardware;
  int repeats = 0;
  double budget = 0;
  /// What the reader must know, such as that there is no GPU.
  std::vector<std::string> notes;
  /// Both are in the order of solver, count and back end.
  std::vector<Measured> runs;
  std::vector<LeftOut> left_out;

  /// Null if it was not measured.
  const Measured* find(const Case& what) const;
  /// Over the serial back end with the same solver and count.
  std::optional<double> speedup(const Measured& run, Span span) const;
  /// For a dense run, how many times as fast the sparse solver is on the same back end.
  std::optional<double> sparse_speedup(const Measured& run) const;
  Crossover crossover(Solver solver, Span span) const;
  /// Those of all runs.
  std::vector<std::string> stage_names() const;
};

}  // namespace grainpack::timing
