// Levenberg-Marquardt steps that move grains apart, and the stages that every protocol starts with.
#pragma once

#include "dem/minimize/models.hpp"

namespace grainpack {

class PackingTrial;

struct SeparationTuning {
  /// Residuals see the radii this much too large, so that the true grains part long before the
  /// minimisation converges. Near jamming it is lowered, until rounding would undo it.
  static constexpr double first_inflation = 6e-4;
  static constexpr double least_inflation = 1e-6;
  /// The large classes need only be roughly apart before the next is added.
  static constexpr Index rough_iterations = 5;
  /// A step of growth is solved as thoroughly as one that follows so many others.
  static constexpr int brief_steps = 3;
  /// The classic step is blind to pairs that do not touch yet, and needs damping from the start.
  /// The sparse one has its bounds.
  static constexpr double first_dense_damping = 1;
  static constexpr double first_sparse_damping = 4e-4;
  /// On the way to a solution, the cost falls at least as fast as 1 / iterations. So a bed has
  /// stalled if, after so many, doubling them leaves this share of the cost.
  static constexpr std::size_t least_stalled_iterations = 16;
  static constexpr double stalled_share = 0.7;
  /// The cost of convex bodies falls unevenly, and for a while hardly at all.
  static constexpr std::size_t least_stalled_convex_iterations = 96;
  static constexpr double stalled_convex_share = 0.85;
};

class Separation {
 public:
  explicit Separation(PackingTrial& trial);

  const Overlaps& overlaps() const { return model_->overlaps(); }
  /// The share by which the grains must shrink for their overlaps to vanish, if the cost falls as
  /// the square of that, as it does near jamming.
  double strain() const;

  /// Sets steps going, until the grains are apart, or stall, or have had so many iterations.
  void descend(Index most_iterations = INT32_MAX);
  /// Sets one step going, after the bed has been scaled. It has the sweeps of a step that follows
  /// so many others.
  void descend_briefly(int steps_before);
  double deepest_overlap() { return model_->deepest_overlap(); }
  /// Lets the stage look at a descent once it has had about so many iterations, without changing
  /// it.
  void pause_after(Index iterations) { pause_ = first_ + iterations; }
  bool is_paused() const { return last_ > 0; }
  bool step();
  void exchange(const Archive& archive);

 private:
  double share_done() const;

  PackingTrial& trial_;
  std::unique_ptr<OverlapModel> model_;
  /// The run's iterations at which the descent began, pauses, and ends.
  Index first_ = 0;
  Index pause_ = INT32_MAX;
  Index last_ = 0;
  double damping_ = 0;
};

/// Places the size classes from large to small, with a few steps in between.
struct PlaceAtRandom {
  static bool advance(PackingTrial& trial);
  static void exchange(const Archive& /*archive*/) {}
};

/// Removes the deep overlaps, before a load is applied.
struct Loosen {
  bool begun = false;

  bool advance(PackingTrial& trial);
  void exchange(const Archive& archive) { archive("stage.begun", begun); }
};

}  // namespace grainpack
