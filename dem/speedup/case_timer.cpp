#include "dem/speedup/case_timer.hpp"

#include <algorithm>

#include "dem/model/errors.hpp"

namespace grainpack::timing {
namespace {

/// Cold caches and first allocations are lost in a run of this many seconds.
constexpr double needs_no_warm_up = 2;
/// After another case's turn, the caches are cold and the threads must start anew. That costs up to
/// some milliseconds, which are lost in a run of this many seconds.
constexpr double stays_warm = 0.2;
/// The scheduler can take a core away for some milliseconds. So a sample of shorter solves is the
/// fastest of as many as fill this time, up to a limit.
constexpr double least_sample_seconds = 0.05;
constexpr std::size_t most_solves_in_sample = 9;

}  // namespace

CaseTimer::CaseTimer(Runner& runner, const Ladder& ladder, const Case& what,
                     double command_overhead)
    : runner_(&runner),
      repeats_(ladder.repeats),
      left_(ladder.budget),
      per_run_(ladder.time_limit.value_or(ladder.budget)),
      command_overhead_(command_overhead),
      // Watching a GPU means waiting for it at each stage, which would lengthen the solve.
      watches_(what.method.backend != lm::Backend::cuda),
      commands_work_(ladder.times_commands),
      run_{.what = what} {}

void CaseTimer::first_solve() {
  last_ = solve(watches_);
  if (last_.seconds < needs_no_warm_up) add_warm_sample(0);
  if (run_.solve.seconds.empty()) add_sample(last_.seconds);
}

void CaseTimer::repeat_solve() {
  if (std::ssize(run_.solve.seconds) >= repeats_) return;
  if (last_.seconds < stays_warm &&
      (2 * last_.wall_seconds + reserve() > left_ || !try_solve(watches_))) {
    return;
  }
  add_warm_sample(reserve());
}

void CaseTimer::watch_stages() {
  if (!run_.stages.empty() || last_.wall_seconds > left_) return;
  if (const auto watched = try_solve(true)) run_.stages = watched->stages;
}

std::optional<std::string> CaseTimer::time_command() {
  std::vector<double>& samples = run_.command.seconds;
  const double expected = samples.empty() ? last_.wall_seconds + command_overhead_ : samples.back();
  if (!commands_work_ || std::ssize(samples) >= repeats_ || expected > left_) return std::nullopt;
  try {
    samples.push_back(runner_->command(run_.what, time_limit()));
    left_ -= samples.back();
  } catch (const TimeLimit&) {
    commands_work_ = false;
  } catch (const std::runtime_error& error) {
    // A GPU that admits one process at a time does this. The solves still stand.
    commands_work_ = false;
    return error.what();
  }
  return std::nullopt;
}

std::optional<double> CaseTimer::cpu_share() const {
  if (run_.what.method.backend != lm::Backend::serial || wall_seconds_ < least_load_seconds) {
    return std::nullopt;
  }
  return std::min(cpu_seconds_ / wall_seconds_, 1.0);
}

std::optional<Solve> CaseTimer::try_solve(bool watched) {
  try {
    return solve(watched);
  } catch (const TimeLimit&) {
    left_ -= time_limit();
    return std::nullopt;
  }
}

Solve CaseTimer::solve(bool watched) {
  Solve result = runner_->solve(run_.what, time_limit(), watched);
  left_ -= result.wall_seconds;
  wall_seconds_ += result.wall_seconds;
  cpu_seconds_ += result.wall_seconds - result.waited_seconds;
  return result;
}

void CaseTimer::add_warm_sample(double reserve) {
  std::vector<double> solves;
  for (double sum = 0; sum < least_sample_seconds && solves.size() < most_solves_in_sample &&
                       last_.wall_seconds + reserve <= left_;
       sum += last_.seconds) {
    const std::optional<Solve> next = try_solve(watches_);
    if (!next) break;
    last_ = *next;
    solves.push_back(last_.seconds);
  }
  if (!solves.empty()) add_sample(std::ranges::min(solves));
}

void CaseTimer::add_sample(double seconds) {
  run_.solve.seconds.push_back(seconds);
  run_.processor = last_.processor;
  run_.iterations = last_.iterations;
  run_.stages = last_.stages;
}

double CaseTimer::reserve() const {
  // One whole command and one watched run tell more than another repeat does.
  return (watches_ ? 1 : 2) * last_.wall_seconds + command_overhead_;
}

}  // namespace grainpack::timing
