#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "dem/model/errors.hpp"
#include "dem/speedup/ladder.hpp"

namespace grainpack::timing {

/// Takes no time, but keeps account of what it would have taken at each count.
struct FakeRunner : Runner {
  std::function<double(const Case&)> seconds = [](const Case&) { return 0.25; };
  Index iterations = 20;
  Index most_count = 1'000'000;
  bool command_fails = false;
  /// Of its 16 CPUs, those that other work takes; and the share of a solve spent without a core.
  double other_cores = 0;
  double waiting = 0;
  std::map<Index, double> spent;
  double clock = 0;
  /// s for a solve, w for a watched one, c for a command.
  std::string log;

  Solve warm_up(const Method&) override {
    return {.count = 100, .iterations = 10, .seconds = 0.01};
  }

  void check_room(const Case& what) override {
    if (what.count > most_count) throw InputError("needs 900 GB");
  }

  Solve solve(const Case& what, double time_limit, bool watched) override {
    log += watched ? 'w' : 's';
    const double taken = spend(what, seconds(what), time_limit);
    Solve solve{what.count, iterations, taken, taken};
    solve.waited_seconds = waiting * taken;
    if (watched) solve.stages = {{"step", taken}};
    return solve;
  }

  double command(const Case& what, double time_limit) override {
    if (command_fails) throw std::runtime_error("the GPU is busy");
    log += 'c';
    return spend(what, seconds(what) + 0.5, time_limit);
  }

  LoadClocks load_clocks() override { return {clock, other_cores * clock, 16}; }

  double spend(const Case& what, double needed, double time_limit) {
    spent[what.count] += std::min(needed, time_limit);
    clock += std::min(needed, time_limit);
    if (needed > time_limit) throw TimeLimit("stopped");
    return needed;
  }
};

struct Climbing : ::testing::Test {
  Study run(const Ladder& ladder) {
    return climb(ladder, runner, [](const std::string&) {});
  }

  FakeRunner runner;
};

}  // namespace grainpack::timing
