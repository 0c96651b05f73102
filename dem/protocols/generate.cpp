#include "dem/protocols/generate.hpp"

#include <fmt/core.h>

#include <thread>

#include "dem/protocols/protocol.hpp"
#include "lm_optimizer/solver/dense_step.hpp"

namespace grainpack {
namespace {

/// Null for the sparse solver, which needs no library.
std::unique_ptr<lm::DenseAlgebra> load_algebra(const Job& job, lm::Executor& exec) {
  if (job.solver == Solver::sparse) return nullptr;
  const lm::ScopedStage stage(exec.observer(), lm::stage::setup);
  return lm::load_dense_algebra(exec);
}

/// Whether the CPU would be done before CUDA has started, which takes 0.2 s. This ignores
/// `job.threads`, which must never change a packing.
bool is_small(const Job& job) {
  if (job.solver != Solver::sparse) return false;
  const Domain& bounds = job.container.bounds;
  // Near jamming, a bed takes many times the work. Walls bring that point closer.
  const bool walled = std::ranges::count(bounds.periodic, true) < bounds.dim;
  const double easy_fraction = (bounds.dim == 3 ? 0.62 : 0.8) - (walled ? 0.07 : 0);
  const bool easy = traits(state_of(job)).takes_fraction && job.gap == 0 &&
                    job.solid_fraction.value_or(1) <= easy_fraction + 1e-9;
  // A core takes about 30 us for an easy grain and 1 ms for another, and needs 2,000 to be of use.
  const double count = expected_count(job);
  const double speedup =
      std::clamp(count / 2000, 1.0, std::max(std::thread::hardware_concurrency() / 2.0, 1.0));
  return count * (easy ? 30e-6 : 1e-3) / speedup < 0.2;
}

}  // namespace

std::unique_ptr<lm::Executor> choose_executor(const Job& job, const Warn& say) {
  std::unique_ptr<lm::Executor> exec;
  std::string reason;
  try {
    exec = lm::make_executor(job.backend.value_or(lm::Backend::cpu), job.threads);
    if (!job.backend && is_small(job)) {
      reason = ", as so small a job is done before a GPU has started";
    } else if (!job.backend) {
      exec = lm::make_executor(lm::Backend::cuda);
    }
  } catch (const lm::BackendUnavailable& error) {
    if (job.backend) {
      throw InputError(fmt::format("--backend cuda: {}; use --backend cpu", error.what()));
    }
    reason = fmt::format(", as {}", error.what());
  }
  if (!job.backend) {
    say(fmt::format("using back end {} ({}){}", name(exec->backend()), exec->description(),
                    reason));
  }
  return exec;
}

Generated generate(const Job& job, lm::Executor& exec, const Feedback& feedback) {
  const lm::Stopwatch elapsed;
  InitialSample sample;
  {
    const lm::ScopedStage stage(exec.observer(), lm::stage::setup);
    check_capacity(job, exec);
    sample = draw_sample(job, feedback.warn);
  }
  const auto algebra = load_algebra(job, exec);
  Run run{.seed = job.seed,
          .backend = exec.backend(),
          .processor = exec.description() + (algebra ? ", " + algebra->description() : ""),
          .solver = job.solver};
  RunContext context{job,           exec, feedback, algebra.get(), elapsed, std::move(sample),
                     std::move(run)};
  Packing packing = run_protocol(context);
  return {std::move(packing), std::move(context.run)};
}

}  // namespace grainpack
