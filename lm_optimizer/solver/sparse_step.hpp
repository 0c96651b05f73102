#pragma once

#include "lm_optimizer/exec/buffer.hpp"
#include "lm_optimizer/solver/loop.hpp"
#include "lm_optimizer/solver/sparse_kernels.hpp"

namespace lm {

/// Finds damped steps of a OneSidedModel, inexactly, by a fixed number of sweeps. Momentum carries
/// over from one step to the next, so that short solves lose little against one long one.
class SparseStep {
 public:
  /// Growing terms always come with loads.
  SparseStep(Executor& exec, Index blocks, Terms kind = Terms::linear, bool loaded = false);

  /// Makes room for `capacity[b]` terms in block b's row.
  void lay_out(View<const std::uint32_t> capacity);
  /// Gives the room up until the next `lay_out`, where taking it again costs nothing.
  void lend_room();
  /// The caller fills this in before each `solve`.
  OneSidedModel model();

  /// Momentum grows with each sweep, until it is that of sweep number `memory`.
  Step solve(double damping, int sweeps, int memory);
  View<const Displacement> step() const { return step_.view(); }

  /// Takes shorter sweeps from now on, which are stable whatever the terms.
  void be_cautious() { cautious_ = true; }

  /// One of these follows each `solve`.
  void carry_momentum();
  void drop_momentum();
  /// Between steps: block b is now the one that was `order[b]`.
  void reorder(View<const std::uint32_t> order);

  /// All that one step hands to the next.
  struct Carried {
    /// One per block.
    std::vector<Displacement> momentum;
    int age = 0;
    bool cautious = false;
  };
  Carried carried() const;
  void resume(const Carried& carried);

 private:
  template <Terms Kind>
  DecreaseAndTerms sweep(double damping, int sweeps, int memory);

  Executor& exec_;
  Terms kind_;
  Buffer<std::uint32_t> further_start_;
  Buffer<std::uint32_t> owner_;
  Buffer<std::uint32_t> slice_start_;
  Buffer<Block> blocks_;
  Buffer<Term> terms_;
  Buffer<CoarseTerm> coarse_terms_;
  Buffer<std::uint8_t> length_;
  Buffer<Load> loads_;
  Buffer<Spring> springs_;
  Buffer<float> radii_;
  Buffer<Pull> further_pulls_;
  Buffer<Displacement> step_;
  Buffer<Displacement> step_before_;
  /// Sweeps since the momentum was dropped.
  int age_ = 0;
  bool cautious_ = false;
};

}  // namespace lm
