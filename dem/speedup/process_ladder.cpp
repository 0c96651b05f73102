#include "dem/speedup/process_ladder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "dem/model/errors.hpp"

namespace grainpack::timing {
namespace {

class ProcessClimb {
 public:
  ProcessClimb(const Ladder& ladder, const Launcher& launch, const Warn& say, Load& load)
      : ladder_(ladder), launch_(launch), say_(say), load_(load) {}

  /// One more launch, if the budget allows.
  void take_turn(ProcessRun& run) {
    const std::vector<double> taken = run.command().seconds;
    const double left = ladder_.budget - std::reduce(taken.begin(), taken.end());
    if (run.cause || (!taken.empty() && taken.back() > left)) return;
    const double limit = std::min(left, ladder_.time_limit.value_or(left));
    const bool is_first = std::exchange(is_first_, false);
    try {
      const LoadClocks start = read_load_clocks();
      const Launch& made = run.launches.emplace_back(launch_(run.what, limit));
      // A launcher's processes need not be children of this one, and would pass for other work.
      if (!run.what.processes) note_load(start);
      tell(run, fmt::format("solve {:.3g} s, whole command {:.3g} s", made.solve_seconds,
                            made.command_seconds));
    } catch (const TimeLimit&) {
      if (taken.empty()) {
        leave_out(run, Cause::too_slow, fmt::format("stopped unfinished after {:g} s", limit));
      }
    } catch (const Unreachable& error) {
      if (is_first) throw;
      leave_out(run, Cause::jammed, error.what());
    } catch (const InputError& error) {
      if (is_first) throw;
      leave_out(run, Cause::refused, error.what());
    } catch (const std::runtime_error& error) {
      if (is_first) throw;
      leave_out(run, Cause::failed, error.what());
    }
  }

 private:
  void note_load(const LoadClocks& start) {
    const Load load = load_between(start, read_load_clocks());
    if (load.other_cores > load_.other_cores) load_ = load;
  }

  void leave_out(ProcessRun& run, Cause cause, const std::string& reason) {
    run = {.what = run.what, .cause = cause, .reason = reason};
    tell(run, "left out; " + reason);
  }

  void tell(const ProcessRun& run, std::string_view text) {
    say_(fmt::format("{}, {} grains: {}", label(run.what), run.what.count, text));
  }

  const Ladder& ladder_;
  const Launcher& launch_;
  const Warn& say_;
  Load& load_;
  bool is_first_ = true;
};

}  // namespace

void climb_processes(const Ladder& ladder, const std::vector<int>& processes,
                     const Launcher& launch, const Warn& say, ProcessStudy& study) {
  ProcessClimb climber(ladder, launch, say, study.load);
  // From the top, where a launcher that lacks cores, or a job that --mpi refuses, fails at once.
  for (auto count = ladder.counts.rbegin(); count != ladder.counts.rend(); ++count) {
    std::vector<ProcessRun> rung{{.what = {*count}}};
    for (const int size : processes) rung.push_back({.what = {*count, size}});
    // The cases take turns, backwards and forwards, as the speed of a machine drifts.
    for (int round = 0; round < ladder.repeats; ++round) {
      for (std::size_t k = 0; k < rung.size(); ++k)
        climber.take_turn(rung[round % 2 == 0 ? rung.size() - 1 - k : k]);
    }
    study.runs.insert(study.runs.begin(), rung.begin(), rung.end());
  }
}

}  // namespace grainpack::timing
