#include "dem/speedup/job_runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "dem/measure/statistics.hpp"
#include "dem/protocols/capacity.hpp"
#include "dem/protocols/generate.hpp"
#include "dem/protocols/job_rules.hpp"
#include "dem/speedup/pack_command.hpp"
#include "lm_optimizer/platform/files.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"

namespace grainpack::timing {
namespace {

constexpr Index tiny_count = 100;

/// Lends an executor an observer, and takes it back even if the run throws.
class Watch {
 public:
  Watch(lm::Executor& exec, lm::Observer* observer) : exec_(exec) { exec_.set_observer(observer); }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() { exec_.set_observer(nullptr); }

 private:
  lm::Executor& exec_;
};

/// The stages inside the solve, and last what lies between them.
std::vector<meparalel::StageTotal> solve_stages(const meparalel::StageClock& clock,
                                                double solve_seconds) {
  std::vector<meparalel::StageTotal> stages;
  double rest = solve_seconds;
  for (const meparalel::StageTotal& stage : clock.totals()) {
    if (stage.name == lm::stage::setup || stage.name == lm::stage::measure) continue;
    stages.push_back(stage);
    rest -= stage.seconds;
  }
  stages.push_back({.name = "other", .seconds = std::max(rest, 0.0)});
  return stages;
}

void check(const Packing& packing, lm::Executor& exec, Index count,
           std::optional<double> solid_fraction) {
  const Statistics statistics = measure_and_check(packing, exec);
  if (!solid_fraction) return;
  if (packing.count() == count && std::abs(statistics.solid_fraction - *solid_fraction) < 1e-6) {
    return;
  }
  throw std::logic_error(
      fmt::format("the packing has {} grains at solid fraction {:g}, not {} at {:g}; this is a bug "
                  "in grainpack",
                  packing.count(), statistics.solid_fraction, count, *solid_fraction));
}

Solve checked_solve(const Job& job, lm::Executor& exec, Index count,
                    std::optional<double> solid_fraction, bool watched) {
  const lm::Stopwatch wall;
  const double cpu_before = thread_cpu_seconds();
  meparalel::StageClock clock([&] { exec.synchronize(); });
  const Generated generated = [&] {
    const Watch watch(exec, watched ? &clock : nullptr);
    return generate(job, exec);
  }();
  // The check may use other threads, so it would pass for waiting.
  const double waited = wall.seconds() - (thread_cpu_seconds() - cpu_before);
  check(generated.packing, exec, count, solid_fraction);

  const Run& run = generated.run;
  Solve solve{.count = count,
              .iterations = run.iterations(),
              .seconds = run.solve_seconds,
              .wall_seconds = wall.seconds(),
              .processor = run.processor,
              .waited_seconds = waited};
  if (watched) solve.stages = solve_stages(clock, run.solve_seconds);
  return solve;
}

}  // namespace

Solve JobRunner::warm_up(const Method& method) {
  // The user's job may have no small form, so this is a loose bed of equal grains.
  Job tiny{.count = tiny_count, .solid_fraction = 0.5, .solver = method.solver};
  if (request_.job.container.dim() == 2) {
    tiny.sizes = {{{.low = 1, .high = 1, .share = 1}}, Basis::number, 2};
    tiny.container = {.bounds = {.dim = 2, .high = {1, 1, 0}, .periodic = {true, true}}, .up = 1};
  }
  const auto run = [&] {
    return checked_solve(tiny, executor(method), tiny_count, tiny.solid_fraction, false);
  };
  // The first run loads the libraries. The better of two more is safe from one hiccup.
  run();
  const Solve second = run();
  const Solve third = run();
  return second.seconds < third.seconds ? second : third;
}

void JobRunner::check_room(const Case& what) {
  check_capacity(job_for(what), executor(what.method));
}

Solve JobRunner::solve(const Case& what, double time_limit, bool watched) {
  Job job = job_for(what);
  job.time_limit = time_limit;
  return checked_solve(job, executor(what.method), what.count, request_.solid_fraction, watched);
}

double JobRunner::command(const Case& what, double time_limit) {
  // The child needs the GPU memory that the pool holds.
  executors_.clear();

  const lm::TemporaryFolder folder;
  meparalel::Facts options;
  if (what.method.backend == lm::Backend::cpu) {
    options.emplace_back("threads", fmt::to_string(what.method.threads));
  }
  options.emplace_back("backend", name(what.method.backend));
  options.emplace_back("solver", name(what.method.solver));
  options.emplace_back("time-limit", fmt::to_string(time_limit));
  options.emplace_back("output", folder.path() / "bed.vtp");
  return time_pack({program_, "pack"}, request_, what.count, options);
}

Job JobRunner::job_for(const Case& what) const {
  Job job = request_.job;
  job.backend = what.method.backend;
  job.solver = what.method.solver;
  if (what.method.backend != lm::Backend::cuda) job.threads = what.method.threads;
  if (!request_.fixed_count) job.count = what.count;
  return job;
}

lm::Executor& JobRunner::executor(const Method& method) {
  std::unique_ptr<lm::Executor>& exec = executors_[{method.backend, method.threads}];
  if (!exec) exec = lm::make_executor(method.backend, method.threads);
  return *exec;
}

}  // namespace grainpack::timing
