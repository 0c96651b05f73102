// The sparse solver's share of a checkpoint.
#pragma once

#include "dem/packing/bed.hpp"
#include "lm_optimizer/solver/sparse_step.hpp"

namespace grainpack {

void save_momentum(const lm::SparseStep& solver, Checkpoint& checkpoint);
/// The bed has just been restored.
void restore_momentum(lm::SparseStep& solver, const Checkpoint& checkpoint, const Bed& bed);

}  // namespace grainpack
