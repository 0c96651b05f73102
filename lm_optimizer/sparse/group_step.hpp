#pragma once

#include "lm_optimizer/sparse/coulomb_step.hpp"
#include "lm_optimizer/sparse/group_sweep.hpp"

namespace lm {

/// The steps of rigid bodies, with their momentum.
class Twists {
 public:
  /// A spare twist, which stays zero, follows the bodies.
  Twists(Executor& exec, Index bodies);

  /// The caller fills these in before each step.
  View<RigidBlock> blocks() { return blocks_.view(); }
  View<const Twist> step() const { return step_.view(); }
  /// One of these follows each step.
  void carry_momentum();
  void drop_momentum();
  /// All that one step hands to the next.
  Buffer<Twist>& momentum() { return step_before_; }

 protected:
  Executor& exec_;
  Buffer<RigidBlock> blocks_;
  Buffer<Twist> step_;
  Buffer<Twist> step_before_;
};

/// Finds the steps of rigid groups of blocks. The terms are those of a solver for single blocks,
/// whose own bounds and loads play no part. It ends with the blocks' displacements as its step.
class GroupStep : public Twists {
 public:
  using Twists::Twists;

  /// Where processes share the groups, this is due after each change to them. The caller has given
  /// the momentum its new rows.
  void take_groups(Index count, Halo& halo);

  template <class Form>
  Step solve(SparseStep<Form>& single, const Groups& groups, double damping,
             SweepSchedule schedule);
  void solve(CoulombStep& single, const Groups& groups, const CoulombLaw& law,
             SweepSchedule schedule, Index terms);

 private:
  Halo* halo_ = nullptr;
  /// For each block, in whichever form the solver needs.
  Buffer<float> pulls_{exec_};
  Buffer<Twist> pulled_{exec_};
};

}  // namespace lm
