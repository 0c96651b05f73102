#pragma once

#include "lm_optimizer/sparse/coulomb_sweep.hpp"
#include "lm_optimizer/sparse/sparse_step.hpp"

namespace lm {

/// Finds the steps of a CoulombModel, as SparseStep does those of a OneSidedModel. Friction has no
/// potential, so no cost judges a step. The blocks' bounds alone keep it within the model's reach.
class CoulombStep {
 public:
  CoulombStep(Executor& exec, Index blocks, int kinds = 0);

  /// As for `SparseStep`, but a ghost keeps its terms.
  void lay_out(View<const std::uint32_t> capacity, Halo* halo = nullptr);
  /// Gives the room up until the next `lay_out`, where taking it again costs nothing.
  void lend_room();
  /// The caller fills this in before each `solve`.
  CoulombModel model();

  /// The law's strains are those at the end of the step, and grow evenly over its sweeps. `terms`
  /// is about how many are in use, for the observer.
  void solve(const CoulombLaw& law, SweepSchedule schedule, Index terms);
  View<const Ball> step() const { return step_.view(); }
  /// All that one step hands to the next. Between steps, the caller may reorder it. One spare ball
  /// follows the blocks.
  Buffer<Ball>& momentum() { return step_before_; }

 private:
  friend class GroupStep;

  /// Finds the pulls of the further segments, and returns the sweep that follows so many others.
  CoulombSweep prepare_sweep(const CoulombLaw& law, SweepSchedule schedule, int done);

  void make_room_for(Index blocks);

  Executor& exec_;
  /// The balls that follow the blocks.
  int grounds_;
  Halo* halo_ = nullptr;
  SlicedRows rows_{exec_};
  Buffer<CoulombTerm> terms_{exec_};
  Buffer<std::uint8_t> length_{exec_};
  Buffer<Wrench<float>> further_pulls_{exec_};
  Buffer<BallBlock> blocks_{exec_};
  Buffer<Ball> step_{exec_};
  Buffer<Ball> step_before_{exec_};
  Buffer<Ball> pulled_{exec_};
};

}  // namespace lm
