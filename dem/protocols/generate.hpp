#pragma once

#include <functional>
#include <memory>

#include "dem/job/checkpoint.hpp"
#include "dem/job/job.hpp"
#include "dem/job/packing.hpp"
#include "dem/job/run.hpp"
#include "lm_optimizer/exec/executor.hpp"

namespace grainpack {

/// How a caller follows a run.
struct Feedback {
  Warn warn = [](const std::string&) {};
  /// Receives the share of the solve that seems done. It may throw, to stop the run.
  std::function<void(double)> progress = [](double) {};
  /// If set, receives the grains after each LM iteration but the last. Size classes are placed
  /// one after another, so the first frames hold only the larger grains.
  std::function<void(Packing)> frame;
  /// If set, the run goes on from this store's checkpoint, and saves others to it. When it is
  /// stopped, by `progress` or by the time limit, it saves before it throws.
  CheckpointStore* checkpoints = nullptr;
};

struct Generated {
  Packing packing;
  Run run;
};

/// The executor that the job asks for. Where it leaves the choice open, `say` is told what was
/// chosen and why. Throws InputError if the back end is not to be had.
std::unique_ptr<lm::Executor> choose_executor(const Job& job, const Warn& say);

/// Throws InputError before any solving, and Unreachable or TimeLimit after.
Generated generate(const Job& job, lm::Executor& exec, const Feedback& feedback = {});

}  // namespace grainpack
