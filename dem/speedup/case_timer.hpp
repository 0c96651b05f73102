#pragma once

#include "dem/speedup/ladder.hpp"

namespace grainpack::timing {

/// Times one case within its budget, a turn at a time, so that cases can take turns.
class CaseTimer {
 public:
  /// `command_overhead` is a guess at how much longer a whole command takes than its solve.
  CaseTimer(Runner& runner, const Ladder& ladder, const Case& what, double command_overhead);

  /// Comes first, and throws TimeLimit if even one solve does not fit.
  void first_solve();
  /// Each of these three does nothing if it is not needed, or does not fit.
  void repeat_solve();
  void watch_stages();
  /// Returns why the command failed, if it did.
  std::optional<std::string> time_command();

  const Measured& measured() const { return run_; }
  const Solve& last_solve() const { return last_; }
  /// Of a serial case: the share of its time in which it had a core. Empty if that was too short.
  std::optional<double> cpu_share() const;

 private:
  /// Empty if the time runs out. What was measured before then still holds.
  std::optional<Solve> try_solve(bool watched);
  Solve solve(bool watched);
  /// Adds a sample from warm solves, as far as the time above `reserve` lasts.
  void add_warm_sample(double reserve);
  void add_sample(double seconds);
  double reserve() const;
  double time_limit() const { return std::min(left_, per_run_); }

  Runner* runner_;
  int repeats_;
  double left_;
  double per_run_;
  double command_overhead_;
  bool watches_;
  bool commands_work_;
  Measured run_;
  Solve last_;
  double wall_seconds_ = 0;
  double cpu_seconds_ = 0;
};

}  // namespace grainpack::timing
