// Levenberg-Marquardt steps under a load, and the stages that the loaded states share.
//
// The load is given as the strain of a typical contact, its overlap over its span. Soft grains find
// their places in few sweeps, and hard ones keep them, so every protocol lowers the strain in
// stages. Times are counted in `response`, the sweeps that sound takes to cross a region that
// behaves as a solid. That region grows as the inverse root of the strain (Wyart, Nagel and Witten,
// 2005).
#pragma once

#include "dem/minimize/models.hpp"

namespace grainpack {

class PackingTrial;

/// The most unbalanced force that a bed may have and be called stressed or settled.
inline constexpr double equilibrium_tolerance = 1e-3;
/// Its name in a profile.
inline constexpr std::string_view equilibrium_criterion = "Unbalanced force ratio";

/// How a protocol keeps a bed under the strain that a stage has set.
struct LoadControl {
  /// Adjusts the bed or the loads, before every step.
  void (*adjust)(PackingTrial&) = [](PackingTrial&) {};
  bool (*on_target)(PackingTrial&) = [](PackingTrial&) { return true; };
  /// Whether it adjusts the container's last length, and keeps the sizes.
  bool moves_lid = false;
  /// If set, the grains are placed as much higher as it takes to give them this solid fraction.
  double cloud_fraction = 0;
};

class Relaxation {
 public:
  Relaxation(PackingTrial& trial, const Loading& loading);

  Loading& loading() { return model_->loading; }
  double strain() const { return model_->loading.strain; }
  double response() const { return 1 / std::sqrt(strain()); }
  const Balance& balance() const { return model_->balance(); }
  /// The mean net force on a grain, over the mean contact force.
  double unbalanced() const { return model_->unbalanced(); }
  bool is_balanced(double tolerance) const;
  /// Is due after any change to the bed or the loads. It may build a new pair list.
  void evaluate_forces();

  /// These set steps going. Much momentum shakes the grains into denser places.
  void shake(int steps);
  /// Starts from rest, and makes about so many sweeps, unless the bed comes to a standstill.
  void run(double sweeps, double momentum_horizon);
  /// Lowers the strain towards a target, by at most half, and runs. `patience` stretches the run.
  void ease(double target, double patience = 1);

  bool step();
  /// Makes one accepted step, if any is to be had, with the least damping that allows it. Returns
  /// whether it did.
  bool minimize_once(lm::SweepSchedule schedule);
  void exchange(const Archive& archive);

 private:
  PackingTrial& trial_;
  std::unique_ptr<LoadedModel> model_;
  lm::SweepSchedule schedule_;
  double sweeps_left_ = 0;
  bool ends_when_still_ = false;
  int still_steps_ = 0;
};

void exchange_loading(Loading& loading, const Archive& archive);

/// Halves the strain again and again, down to a target that is chosen at the start.
struct Ease {
  double (*choose_target)(PackingTrial&);
  double patience = 1;
  double target = 0;

  bool advance(PackingTrial& trial);
  void exchange(const Archive& archive) { archive("stage.target", target); }
};

/// A part of a stage, which goes on at one load until the forces balance or the rounds are used up.
struct Rest {
  int runs = 0;
  double time = 0;
  bool balanced = false;

  /// With `confirm`, the balance must outlast a long run, as the brink of an avalanche does not.
  bool advance(Relaxation& relaxation, double tolerance, int most_rounds, bool confirm = false);
  void exchange(const Archive& archive);
};

/// Aims well under `equilibrium_tolerance`, and failing that at the tolerance itself.
struct Equilibrate {
  Rest rest;
  bool aiming = true;
  bool can_end = false;

  bool advance(PackingTrial& trial);
  void exchange(const Archive& archive);
};

}  // namespace grainpack
