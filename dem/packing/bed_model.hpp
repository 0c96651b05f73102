#pragma once

#include "dem/job/checkpoint.hpp"
#include "lm_optimizer/solver/loop.hpp"

namespace grainpack {

/// A bed joined to a step solver.
class BedModel : public lm::Model {
 public:
  /// What the model carries from one step to the next, apart from the bed.
  virtual void save(Checkpoint&) const {}
  /// The model is new, and its bed has just been restored.
  virtual void restore(const Checkpoint&) {}
};

}  // namespace grainpack
