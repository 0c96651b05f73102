// Steers a frictional bed to a stress along each axis, by a proportional and an integral term.
//
// The mean stress moves the lid, or else all sizes. The differences between the axes are borne in
// part by the tangential springs, so straining those alone sets them, up to about a fifth of the
// mean, in a container of any shape. Beyond that, the bed must be sheared.
#pragma once

#include "dem/protocols/trial.hpp"

namespace grainpack {

enum class Deviator { free, by_slips, by_shear };

class StressServo {
 public:
  /// Of each axis's stress, over the mean.
  Vec3 shares{1, 1, 1};
  Deviator deviator = Deviator::by_slips;
  /// Under a lid, the logarithm of the factor by which the grains have yet to grow. That stands for
  /// moving the side walls in, and comes before any move of the lid.
  double growth_to_come = 0;
  /// Whether they grow even if the lid must give way.
  bool must_grow = false;
  /// Whether a load is taken off by shrinking them, which adds to their growth to come.
  bool may_shrink = false;

  /// For the next step, towards the mean stress of the loading's strain.
  Drive drive(PackingTrial& trial);
  /// Relative, and positive for too much.
  static double mean_error(PackingTrial& trial);
  /// The larger of the mean stress's relative error, and half that of any axis that is steered.
  double error(PackingTrial& trial) const;

  void exchange(const Archive& archive);

 private:
  /// Strains of one step. Extension is positive.
  double mean_integral_ = 0;
  Vec3 deviator_integral_;
};

}  // namespace grainpack
