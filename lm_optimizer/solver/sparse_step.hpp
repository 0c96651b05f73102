#pragma once

#include "lm_optimizer/exec/buffer.hpp"
#include "lm_optimizer/solver/loop.hpp"
#include "lm_optimizer/solver/sparse_kernels.hpp"

namespace lm {

/// Finds damped steps of a OneSidedModel, inexactly, by a fixed number of sweeps. Momentum carries
/// over from one step to the next, so that short solves lose little against one long one.
class SparseStep {
 public:
  /// What blocks have beyond their three unknowns. Growth comes with loads.
  enum class Extras { none, loads, growth };

  SparseStep(Executor& exec, Index blocks, Extras extras = Extras::none);

  /// Makes room for `capacity[b]` terms in block b's row.
  void lay_out(View<const std::uint32_t> capacity);
  /// The caller fills this in before each `solve`.
  OneSidedModel model();

  /// Momentum grows with each sweep, until it is that of sweep number `memory`.
  Step solve(double damping, int sweeps, int memory);
  View<const Displacement> step() const { return step_.view(); }

  /// One of these follows each `solve`.
  void carry_momentum();
  void drop_momentum();
  /// Between steps: block b is now the one that was `order[b]`.
  void reorder(View<const std::uint32_t> order);

 private:
  template <bool Grows>
  DecreaseAndTerms sweep(double damping, int sweeps, int memory);

  Executor& exec_;
  Buffer<std::uint32_t> further_start_;
  Buffer<std::uint32_t> owner_;
  Buffer<std::uint32_t> slice_start_;
  Buffer<Block> blocks_;
  Buffer<Term> terms_;
  Buffer<std::uint8_t> length_;
  Buffer<Load> loads_;
  Buffer<Spring> springs_;
  Buffer<Pull> further_pulls_;
  Buffer<Displacement> step_;
  Buffer<Displacement> step_before_;
  /// Sweeps since the momentum was dropped.
  int age_ = 0;
};

}  // namespace lm
