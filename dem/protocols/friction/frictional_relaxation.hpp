// Steps under a load with friction. A frictional bed depends on its path, so a stage steers each
// step itself, and makes it at once.
#pragma once

#include "dem/minimize/frictional_model.hpp"
#include "dem/protocols/layering.hpp"

namespace grainpack {

class PackingTrial;

struct FrictionTuning {
  /// A bed that comes to rest with the very friction of a run has a sixth of its contacts on the
  /// point of sliding, and creeps in that run. So its friction is divided by 1 plus this.
  static constexpr double resting_margin = 0.12;
  /// To come to rest soon, it must have flowed with still less. That is divided again by 1 + margin
  /// (friction + offset), which makes any bed denser by about 0.005.
  static constexpr double flowing_margin = 0.7;
  static constexpr double margin_offset = 0.1;
  /// Above this, the strain steadies a bed too, and both margins fall as its inverse.
  static constexpr double steadying_strain = 4e-3;
  /// Enough sweeps to outweigh the cost of linearising, and few enough to follow the sliding.
  static constexpr int sweeps = 24;
  /// Less momentum is slower, and more shakes a loose bed down.
  static constexpr int momentum_horizon = 100;
  /// A balanced bed has this horizon over the root of its strain, up to the second. A soft one
  /// would flutter with more.
  static constexpr double resting_horizon = 10;
  static constexpr double most_resting_horizon = 1000;
  /// Under this strain, its normals turn so little that it can take twice the sweeps in a step.
  static constexpr double stiff_strain = 1e-3;
  /// The unbalanced force ratio at which a stage on the way is done.
  static constexpr double rough_balance = 1e-2;
  /// The relative error of the stresses that goes with it.
  static constexpr double rough_error = 0.02;
  /// Steps after which a stage under a stress has failed. A large bed takes about a tenth of them.
  static constexpr int most_steps = 4000;
  /// To make a bed denser, its friction falls by this factor after each step that leaves it calmer
  /// than the second, until it is under the third and counts as none.
  static constexpr double easing = 0.95;
  static constexpr double calm_balance = 0.04;
  static constexpr double least_friction = 1e-3;
};

class FrictionalRelaxation : public FrictionalModel {
 public:
  FrictionalRelaxation(PackingTrial& trial, const Loading& start);

  /// Makes a step, and books it. The run is then this far along.
  void advance(const Drive& drive, double share_done,
               lm::SweepSchedule schedule = {FrictionTuning::sweeps,
                                             FrictionTuning::momentum_horizon});

  /// These give the contacts the job's friction, less the margins for a bed that ends at this
  /// strain.
  void take_resting_friction(double final_strain);
  void take_flowing_friction(double final_strain);
  /// Whether there is friction left to ease, for a bed that is too loose. Layers that have
  /// densities are judged one by one too, with what their solid fractions may yet gain by
  /// themselves.
  bool can_ease(bool is_too_loose, double to_come = 0);
  /// Lowers that friction by a little, if the bed is calm enough.
  void ease_friction();
  /// Whether it is under this share of the flowing one.
  bool is_eased(double share = 1) const;
  bool is_balanced() const;
  /// For a bed that is coming to rest. Once it is balanced it gets less drag, so that any creep
  /// shows.
  lm::SweepSchedule resting_schedule(int least_horizon) const;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): it includes the model's.
  void exchange(const Archive& archive);

 private:
  void set_layer_friction();

  PackingTrial& trial_;
  double uneased_ = 0;
  /// These are empty unless layers have densities: the share of its friction that each has, and
  /// those that were last found too loose.
  std::optional<LayerGauge> gauge_;
  std::vector<double> layer_friction_;
  std::vector<std::size_t> loose_layers_;
};

}  // namespace grainpack
