#include "dem/speedup/ladder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <tuple>

#include "dem/model/errors.hpp"

namespace grainpack::timing {
namespace {

/// Cold caches and first allocations are lost in a run of this many seconds.
constexpr double needs_no_warm_up = 2;
/// A shorter solve may be all overhead on a parallel back end.
constexpr double keeps_all_busy = 1;
/// A small bed can take many more, by bad luck that a large one will not share.
constexpr Index sure_iterations = 10;
/// A smaller bed may jam where a large one does not, through its walls or by chance.
constexpr Index bulk_count = 10'000;

/// A method's way up the ladder.
struct Track {
  Method method;
  bool warm = false;
  /// The largest solve so far.
  std::optional<Solve> pace;
  /// By how much the last whole command outlasted its solve.
  double command_overhead = 0;
  /// The count at which it ran out of time.
  std::optional<Index> stopped_at;
};

/// The seconds left to a case.
struct Allowance {
  double left;
  double per_run;

  double time_limit() const { return std::min(left, per_run); }
};

/// A low guess at a solve's time. It decides what is not worth starting, and is never reported.
double least_seconds(const Track& track, Index count, int threads) {
  const lm::Backend backend = track.method.backend;
  if (!track.pace) return 0;
  const Solve& pace = *track.pace;
  const bool busy = backend == lm::Backend::serial || pace.seconds >= keeps_all_busy;
  if (!busy && backend == lm::Backend::cuda) return 0;
  // The dense solver fills its matrices in the square of the count, and factors them in the cube.
  const double power = track.method.solver == Solver::dense ? 2.5 : 1;
  const double growth = std::pow(static_cast<double>(count) / pace.count, power);
  const double sure_share = 1.0 * sure_iterations / std::max(pace.iterations, sure_iterations);
  return sure_share * pace.seconds * growth / (busy ? 1 : threads);
}

class Climb {
 public:
  Climb(const Ladder& ladder, Runner& runner, const Warn& say)
      : ladder_(ladder),
        runner_(runner),
        say_(say),
        limit_(std::min(ladder.budget, ladder.time_limit.value_or(ladder.budget))),
        study_{.repeats = ladder.repeats, .budget = ladder.budget} {}

  Study run() {
    std::vector<Track> tracks;
    tracks.reserve(ladder_.methods.size());
    for (const Method& method : ladder_.methods) tracks.push_back({method});
    for (const Index count : ladder_.counts) {
      jammed_.reset();
      for (Track& track : tracks) attempt(track, {track.method, count});
    }
    if (fault_) std::rethrow_exception(fault_);

    const auto order = [](const auto& entry) {
      return std::tuple(entry.what.method.solver, entry.what.count, entry.what.method.backend);
    };
    std::ranges::sort(study_.runs, {}, order);
    std::ranges::sort(study_.left_out, {}, order);
    return std::move(study_);
  }

 private:
  void attempt(Track& track, const Case& what) {
    if (jammed_) {
      return leave_out(what, Cause::jammed,
                       fmt::format("not tried, as {} jammed", label(*jammed_)));
    }
    bool has_room = false;
    try {
      runner_.check_room(what);
      has_room = true;
      if (const auto reason = reason_to_skip(track, what.count)) {
        return leave_out(what, Cause::too_slow, *reason);
      }
      measure(track, what);
      fault_ = nullptr;
    } catch (const TimeLimit&) {
      track.stopped_at = what.count;
      leave_out(what, Cause::too_slow, fmt::format("stopped unfinished after {:g} s", limit_));
    } catch (const Unreachable& error) {
      note_jam(what, error);
    } catch (const InputError& error) {
      // With room enough, the sparse solver takes any job that makes sense.
      if (has_room && what.method.solver == Solver::sparse) fault_ = std::current_exception();
      leave_out(what, Cause::refused, error.what());
    } catch (const std::exception& error) {
      // The other cases may have taken minutes, and are still worth a report.
      leave_out(what, Cause::failed, error.what());
    }
  }

  std::optional<std::string> reason_to_skip(Track& track, Index count) {
    if (track.stopped_at) {
      return fmt::format("not tried, as {} grains took over {:g} s", *track.stopped_at, limit_);
    }
    if (!track.warm) {
      Solve tiny = runner_.warm_up(track.method);
      track.warm = true;
      // A time limit acts between iterations, and one dense iteration can take many minutes.
      if (track.method.solver == Solver::dense) track.pace = std::move(tiny);
    }
    if (least_seconds(track, count, ladder_.threads) <= limit_) return std::nullopt;
    return fmt::format("not tried, as a run with {} grains shows that it needs over {:g} s",
                       track.pace->count, limit_);
  }

  void note_jam(const Case& what, const Unreachable& error) {
    const bool reached = !study_.runs.empty() && study_.runs.back().what.count == what.count;
    if (!reached) {
      jammed_ = what.method;
      fault_ = std::make_exception_ptr(
          Unreachable(fmt::format("with {} grains, {}", what.count, error.what())));
      if (what.count >= bulk_count) std::rethrow_exception(fault_);
    }
    leave_out(what, Cause::jammed, error.what());
  }

  void measure(Track& track, const Case& what) {
    Allowance time{ladder_.budget, limit_};
    Measured run{.what = what};
    track.pace = time_solves(track, run, time);
    track.pace->seconds = *run.solve.median();
    // What a parallel run loses to serial, as on a busy machine, does not grow with the count.
    if (const Measured* serial =
            study_.find({{what.method.solver, lm::Backend::serial}, what.count})) {
      track.pace->seconds = std::min(track.pace->seconds, *serial->solve.median());
    }
    const double wall = track.pace->wall_seconds;
    if (run.stages.empty() && wall <= time.left) {
      if (const auto watched = solve_again(what, time, true)) run.stages = watched->stages;
    }
    time_commands(run, wall + track.command_overhead, time);
    const std::optional<double> command = run.command.median();
    if (command) track.command_overhead = std::max(*command - wall, 0.0);

    say_(fmt::format("{}, {} grains: solve {:.3g} s{}", label(what.method), what.count,
                     *run.solve.median(),
                     command ? fmt::format(", whole command {:.3g} s", *command) : ""));
    study_.runs.push_back(std::move(run));
  }

  /// Returns the last of them.
  Solve time_solves(const Track& track, Measured& run, Allowance& time) {
    // Watching a GPU means waiting for it at each stage, which would lengthen the solve.
    const bool watched = track.method.backend != lm::Backend::cuda;
    Solve last = runner_.solve(run.what, time.time_limit(), watched);
    time.left -= last.wall_seconds;
    if (last.seconds < needs_no_warm_up && last.wall_seconds <= time.left) {
      last = solve_again(run.what, time, watched).value_or(last);
    }
    run.solve.seconds = {last.seconds};

    // One whole command and one watched run tell more than another repeat does.
    const double reserve = (watched ? 1 : 2) * last.wall_seconds + track.command_overhead;
    while (std::ssize(run.solve.seconds) < ladder_.repeats &&
           last.wall_seconds + reserve <= time.left) {
      const std::optional<Solve> next = solve_again(run.what, time, watched);
      if (!next) break;
      last = *next;
      run.solve.seconds.push_back(last.seconds);
    }
    run.processor = last.processor;
    run.iterations = last.iterations;
    run.stages = last.stages;
    return last;
  }

  /// Empty if the time runs out. What was measured before then still holds.
  std::optional<Solve> solve_again(const Case& what, Allowance& time, bool watched) {
    try {
      Solve solve = runner_.solve(what, time.time_limit(), watched);
      time.left -= solve.wall_seconds;
      return solve;
    } catch (const TimeLimit&) {
      time.left -= time.time_limit();
      return std::nullopt;
    }
  }

  void time_commands(Measured& run, double expected, Allowance& time) {
    try {
      while (std::ssize(run.command.seconds) < ladder_.repeats && expected <= time.left) {
        expected = runner_.command(run.what, time.time_limit());
        run.command.seconds.push_back(expected);
        time.left -= expected;
      }
    } catch (const TimeLimit&) {
      return;
    } catch (const std::runtime_error& error) {
      // A GPU that admits one process at a time does this. The solves still stand.
      study_.notes.push_back(fmt::format("The whole command failed for {}, {} grains: {}",
                                         label(run.what.method), run.what.count, error.what()));
    }
  }

  void leave_out(const Case& what, Cause cause, const std::string& reason) {
    say_(fmt::format("{}, {} grains: left out; {}", label(what.method), what.count, reason));
    study_.left_out.push_back({what, cause, reason});
  }

  const Ladder& ladder_;
  Runner& runner_;
  const Warn& say_;
  /// Seconds for one run.
  double limit_;
  Study study_;
  /// The method that jammed on this rung, if none has reached the density there.
  std::optional<Method> jammed_;
  /// Why the job could not be packed. It stands unless a later case is measured.
  std::exception_ptr fault_;
};

}  // namespace

Study climb(const Ladder& ladder, Runner& runner, const Warn& say) {
  return Climb(ladder, runner, say).run();
}

}  // namespace grainpack::timing
