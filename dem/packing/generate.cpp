#include "dem/packing/generate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "dem/model/errors.hpp"
#include "dem/packing/capacity.hpp"
#include "dem/packing/dense_model.hpp"
#include "dem/packing/plan.hpp"
#include "dem/packing/separate.hpp"
#include "dem/packing/sparse_model.hpp"
#include "lm_optimizer/solver/dense_module.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"

namespace grainpack {
namespace {

/// The grains as the solver sees them: largest first, and grown by half the gap.
struct Padded {
  /// Places in the plan.
  std::vector<std::uint32_t> order;
  std::vector<double> radii;
  double padding = 0;
};

Padded pad(const Plan& plan, double gap) {
  // Wrapping and measuring round at the size of the coordinates. This margin outlasts both.
  const Domain& bounds = plan.container.bounds;
  const double reach = std::max(norm(bounds.low), norm(bounds.high));
  Padded padded{.padding = gap / 2 + 16 * std::numeric_limits<double>::epsilon() * reach};

  padded.order.resize(plan.diameters.size());
  std::iota(padded.order.begin(), padded.order.end(), 0);
  if (!std::ranges::is_sorted(plan.diameters, std::greater())) {
    std::ranges::stable_sort(padded.order, std::greater(),
                             [&](auto i) { return plan.diameters[i]; });
  }
  padded.radii.reserve(padded.order.size());
  for (const auto i : padded.order) padded.radii.push_back(plan.diameters[i] / 2 + padded.padding);
  return padded;
}

Packing assemble(const Job& job, const Plan& plan, const Padded& padded,
                 const std::vector<Grain>& placed) {
  Packing packing{.container = plan.container, .unit = job.unit};
  packing.grains.resize(placed.size());
  for (std::size_t k = 0; k < placed.size(); ++k) {
    const auto i = padded.order[k];
    packing.grains[i] = {placed[k].position, plan.diameters[i] / 2};
  }
  packing.ids.resize(placed.size());
  std::iota(packing.ids.begin(), packing.ids.end(), 1);
  return packing;
}

/// The grains that have been placed so far, with their final ids.
Packing snapshot(const Job& job, const Plan& plan, const Padded& padded, Bed& bed) {
  Packing packing{.container = plan.container, .unit = job.unit, .grains = bed.to_host()};
  packing.grains.resize(bed.count());
  for (Index k = 0; k < bed.count(); ++k) {
    packing.grains[k].radius = plan.diameters[padded.order[k]] / 2;
    packing.ids.push_back(padded.order[k] + 1);
  }
  return packing;
}

[[noreturn]] void give_up(const Plan& plan, double size_factor) {
  const double jammed = plan.solid_fraction * std::pow(size_factor, plan.container.dim());
  // The last hundredths before jamming take a hundred times the work.
  const double within_reach = 0.96 * jammed;
  throw Unreachable(fmt::format(
      "solid fraction {:.4g} cannot be reached: these grains jam in this container at about "
      "{:.2g}; ask for {:.2g} or less (porosity {:.2f} or more)",
      plan.solid_fraction, jammed, within_reach, 1 - within_reach));
}

/// Grains that, with their gaps, have more volume than the container would swamp the pair list.
void check_room_for_gaps(const Plan& plan, const Padded& padded) {
  const int dim = plan.container.dim();
  const double fraction = solid_volume(padded.radii, dim) * (1 << dim) / plan.container.volume();
  const double typical_jamming = dim == 3 ? 0.64 : 0.84;
  if (fraction > 1) give_up(plan, std::pow(typical_jamming / fraction, 1.0 / dim));
}

/// Null for the sparse solver, which needs no library.
std::unique_ptr<lm::DenseAlgebra> load_algebra(const Job& job, lm::Executor& exec) {
  if (job.solver == Solver::sparse) return nullptr;
  const lm::ScopedStage stage(exec.observer(), lm::stage::setup);
  return lm::load_dense_algebra(exec);
}

/// A small bed can jam by bad luck, and another try costs little.
std::uint32_t most_starts(std::size_t count) {
  return static_cast<std::uint32_t>(std::clamp<std::size_t>(2000 / count, 1, 20));
}

}  // namespace

std::unique_ptr<lm::Executor> choose_executor(const Job& job, const Warn& say) {
  std::unique_ptr<lm::Executor> exec;
  std::string reason;
  try {
    exec = lm::make_executor(job.backend.value_or(lm::Backend::cuda), job.threads);
  } catch (const lm::BackendUnavailable& error) {
    if (job.backend) {
      throw InputError(fmt::format("--backend cuda: {}; use --backend cpu", error.what()));
    }
    exec = lm::make_executor(lm::Backend::cpu, job.threads);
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
  Plan plan;
  Padded padded;
  {
    const lm::ScopedStage stage(exec.observer(), lm::stage::setup);
    check_capacity(job, exec);
    plan = make_plan(job, feedback.warn);
    padded = pad(plan, job.gap);
    check_room_for_gaps(plan, padded);
  }
  const auto algebra = load_algebra(job, exec);
  Run run{.seed = job.seed,
          .backend = exec.backend(),
          .processor = exec.description() + (algebra ? ", " + algebra->description() : ""),
          .solver = job.solver};
  const auto make_model = [&](Bed& bed) {
    return algebra ? dense_model(bed, *algebra) : sparse_model(bed);
  };
  const auto on_iteration = [&](double share) {
    if (job.time_limit && elapsed.seconds() > *job.time_limit) {
      throw TimeLimit(fmt::format(
          "stopped at the time limit of {:g} s, with overlaps left; no packing was written",
          *job.time_limit));
    }
    feedback.progress(share);
  };

  const lm::Stopwatch solve;
  for (std::uint32_t start = 0;; ++start) {
    Bed bed(exec, plan.container, padded.radii, padded.padding, {job.seed, start});
    const auto follow = [&](double share) {
      on_iteration(share);
      if (feedback.frame) feedback.frame(snapshot(job, plan, padded, bed));
    };
    const Separation separation{make_model, follow, run};
    if (separation.separate(bed)) {
      exec.synchronize();
      run.solve_seconds = solve.seconds();
      return {assemble(job, plan, padded, bed.to_host()), std::move(run)};
    }
    if (start + 1 == most_starts(padded.radii.size())) {
      give_up(plan, separation.fitting_size_factor(bed));
    }
  }
}

}  // namespace grainpack
