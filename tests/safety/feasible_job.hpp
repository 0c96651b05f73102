#pragma once

#include <string>

#include "lm_optimizer/exec/executor.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {

/// The options of `pack` for a job of some ten to some hundred grains of a real material, which has
/// a solution. A mesh goes into `scratch`. For a free bed near jamming, the witness is a jammed bed
/// that is made on `exec`.
std::string feasible_job(int seed, const Scratch& scratch, lm::Executor& exec);
/// The same for a stressed or settled bed with friction.
std::string frictional_job(int seed, const Scratch& scratch, lm::Executor& exec);

}  // namespace grainpack::test
