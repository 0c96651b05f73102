#include "dem/speedup/ladder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <tuple>

#include "dem/model/errors.hpp"
#include "dem/speedup/case_timer.hpp"

namespace grainpack::timing {
namespace {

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

/// A case that is being timed.
struct Contender {
  Track* track;
  CaseTimer timer;
  bool dropped = false;
};

/// A low guess at a solve's time. It decides what is not worth starting, and is never reported.
double least_seconds(const Track& track, Index count) {
  const lm::Backend backend = track.method.backend;
  if (!track.pace) return 0;
  const Solve& pace = *track.pace;
  const bool busy = backend == lm::Backend::serial || pace.seconds >= keeps_all_busy;
  if (!busy && backend == lm::Backend::cuda) return 0;
  // The dense solver fills its matrices in the square of the count, and factors them in the cube.
  const double power = track.method.solver == Solver::dense ? 2.5 : 1;
  const double growth = std::pow(static_cast<double>(count) / pace.count, power);
  const double sure_share = 1.0 * sure_iterations / std::max(pace.iterations, sure_iterations);
  return sure_share * pace.seconds * growth / (busy ? 1 : track.method.threads);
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
      reached_ = false;
      for (const Solver solver : all_solvers) compare(tracks, solver, count);
    }
    if (fault_) std::rethrow_exception(fault_);

    const auto order = [](const auto& entry) {
      return std::tuple(entry.what.method.solver, entry.what.count, entry.what.method.backend,
                        entry.what.method.threads);
    };
    std::ranges::sort(study_.runs, {}, order);
    std::ranges::sort(study_.left_out, {}, order);
    return std::move(study_);
  }

 private:
  /// The speed of a machine drifts, and other work comes in bursts. So the cases that are compared
  /// take turns, forwards and backwards, and none has a good or a bad stretch to itself.
  void compare(std::vector<Track>& tracks, Solver solver, Index count) {
    const LoadClocks start = runner_.load_clocks();
    std::vector<Contender> field;
    for (Track& track : tracks) {
      if (track.method.solver == solver) enter(track, {track.method, count}, field);
    }
    const auto take_turns = [&](int first_round, int end, const auto& turn) {
      for (int round = first_round; round < end; ++round) {
        for (std::size_t k = 0; k < field.size(); ++k) {
          Contender& one = field[round % 2 == 0 ? k : field.size() - 1 - k];
          one.dropped = !survives(*one.track, one.timer.measured().what, [&] { turn(one.timer); });
        }
        std::erase_if(field, [](const Contender& one) { return one.dropped; });
      }
    };
    take_turns(1, ladder_.repeats, [](CaseTimer& timer) { timer.repeat_solve(); });
    take_turns(0, 1, [](CaseTimer& timer) { timer.watch_stages(); });
    take_turns(0, ladder_.repeats, [&](CaseTimer& timer) {
      const Case& what = timer.measured().what;
      if (const auto failure = timer.time_command()) {
        study_.notes.push_back(fmt::format("The whole command failed for {}, {} grains: {}",
                                           label(what.method), what.count, *failure));
      }
    });
    const Load load = load_since(start, field);
    for (const Contender& one : field) record(one, load);
  }

  void enter(Track& track, const Case& what, std::vector<Contender>& field) {
    if (jammed_) {
      return leave_out(what, Cause::jammed,
                       fmt::format("not tried, as {} jammed", label(*jammed_)));
    }
    has_room_ = false;
    survives(track, what, [&] {
      runner_.check_room(what);
      has_room_ = true;
      if (const auto reason = reason_to_skip(track, what.count)) {
        return leave_out(what, Cause::too_slow, *reason);
      }
      CaseTimer timer(runner_, ladder_, what, track.command_overhead);
      timer.first_solve();
      field.push_back({&track, std::move(timer)});
      reached_ = true;
      fault_ = nullptr;
    });
  }

  /// Leaves the case out if the work throws.
  bool survives(Track& track, const Case& what, const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const TimeLimit&) {
      track.stopped_at = what.count;
      leave_out(what, Cause::too_slow, fmt::format("stopped unfinished after {:g} s", limit_));
    } catch (const Unreachable& error) {
      note_jam(what, error);
    } catch (const InputError& error) {
      // With room enough, the sparse solver takes any job that makes sense.
      if (has_room_ && !reached_ && what.method.solver == Solver::sparse)
        fault_ = std::current_exception();
      leave_out(what, Cause::refused, error.what());
    } catch (const std::exception& error) {
      // The other cases may have taken minutes, and are still worth a report.
      leave_out(what, Cause::failed, error.what());
    }
    return false;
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
    if (least_seconds(track, count) <= limit_) return std::nullopt;
    return fmt::format("not tried, as a run with {} grains shows that it needs over {:g} s",
                       track.pace->count, limit_);
  }

  void note_jam(const Case& what, const Unreachable& error) {
    if (!reached_) {
      jammed_ = what.method;
      fault_ = std::make_exception_ptr(
          Unreachable(fmt::format("with {} grains, {}", what.count, error.what())));
      if (what.count >= bulk_count) std::rethrow_exception(fault_);
    }
    leave_out(what, Cause::jammed, error.what());
  }

  Load load_since(const LoadClocks& start, const std::vector<Contender>& field) {
    Load load = load_between(start, runner_.load_clocks());
    for (const Contender& one : field) {
      if (const auto share = one.timer.cpu_share()) load.cpu_share = share;
    }
    return load;
  }

  void record(const Contender& contender, const Load& load) {
    Measured run = contender.timer.measured();
    run.load = load;
    const Case& what = run.what;
    Track& track = *contender.track;
    track.pace = contender.timer.last_solve();
    track.pace->seconds = *run.solve.median();
    // What a parallel run loses to serial, as on a busy machine, does not grow with the count.
    if (const Measured* serial =
            study_.find({{what.method.solver, lm::Backend::serial}, what.count})) {
      track.pace->seconds = std::min(track.pace->seconds, *serial->solve.median());
    }
    const std::optional<double> command = run.command.median();
    if (command) track.command_overhead = std::max(*command - track.pace->wall_seconds, 0.0);

    say_(fmt::format("{}, {} grains: solve {:.3g} s{}", label(what.method), what.count,
                     *run.solve.median(),
                     command ? fmt::format(", whole command {:.3g} s", *command) : ""));
    study_.runs.push_back(std::move(run));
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
  /// Whether the case that is entering fits in memory.
  bool has_room_ = false;
  /// Whether any method has reached the density on this rung.
  bool reached_ = false;
  /// The method that jammed on this rung, if none has reached the density there.
  std::optional<Method> jammed_;
  /// Why the job could not be packed. It stands unless a later case is measured.
  std::exception_ptr fault_;
};

}  // namespace

Load load_between(const LoadClocks& start, const LoadClocks& end) {
  Load load{.cpus = end.cpus};
  if (const double seconds = end.wall_seconds - start.wall_seconds; seconds >= least_load_seconds) {
    load.other_cores =
        std::clamp<double>((end.others_seconds - start.others_seconds) / seconds, 0, end.cpus);
  }
  return load;
}

Study climb(const Ladder& ladder, Runner& runner, const Warn& say) {
  return Climb(ladder, runner, say).run();
}

}  // namespace grainpack::timing
