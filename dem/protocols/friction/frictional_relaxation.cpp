#include "dem/protocols/friction/frictional_relaxation.hpp"

#include "dem/protocols/trial.hpp"

namespace grainpack {
namespace {

double unsteadiness(double strain) {
  return std::min(FrictionTuning::steadying_strain / strain, 1.0);
}

}  // namespace

FrictionalRelaxation::FrictionalRelaxation(PackingTrial& trial, const Loading& start)
    : FrictionalModel(trial.system(), trial.job.material.poisson, trial.sample.container.up),
      trial_(trial) {
  loading = start;
  const Mixture& mixture = trial.job.mixture;
  if (mixture.has_layer_densities()) layer_friction_.assign(mixture.layers.size(), 1);
  set_layer_friction();
}

void FrictionalRelaxation::set_layer_friction() {
  if (layer_friction_.empty()) return;
  std::vector<double> shares;
  shares.reserve(trial_.job.mixture.batches.size());
  for (const Batch& batch : trial_.job.mixture.batches)
    shares.push_back(layer_friction_[batch.layer]);
  trial_.system().batches->lubricate(shares);
}

void FrictionalRelaxation::advance(const Drive& drive, double share_done,
                                   lm::SweepSchedule schedule) {
  trial_.follow_load(loading);
  step(drive, schedule);
  RunContext& context = trial_.context;
  context.run.add(
      lm::Iteration{.cost = balance().cost, .accepted = true, .inner_iterations = schedule.sweeps});
  if (lm::Observer* observer = context.exec.observer()) {
    observer->iterated(balance().cost, true, schedule.sweeps);
    observer->approached(equilibrium_criterion, unbalanced(), equilibrium_tolerance);
  }
  trial_.report(share_done);
}

void FrictionalRelaxation::take_resting_friction(double final_strain) {
  const Friction whole = friction_of(trial_.job.material, state_of(trial_.job));
  const double share = 1 / (1 + FrictionTuning::resting_margin * unsteadiness(final_strain));
  friction = {share * whole.between_grains, share * whole.at_walls};
  if (std::ranges::count(layer_friction_, 1.0) == std::ssize(layer_friction_)) return;
  std::ranges::fill(layer_friction_, 1);
  set_layer_friction();
}

void FrictionalRelaxation::take_flowing_friction(double final_strain) {
  take_resting_friction(final_strain);
  const double margin = FrictionTuning::flowing_margin * unsteadiness(final_strain);
  friction.between_grains /= 1 + margin * (friction.between_grains + FrictionTuning::margin_offset);
  uneased_ = friction.between_grains;
}

bool FrictionalRelaxation::can_ease(bool is_too_loose, double to_come) {
  if (layer_friction_.empty()) return is_too_loose && friction.between_grains > 0;
  if (!gauge_) gauge_.emplace(trial_);
  const std::vector<double> fractions = gauge_->fractions();
  loose_layers_.clear();
  for (std::size_t k = 0; k < fractions.size(); ++k) {
    if (layer_friction_[k] > 0 &&
        fractions[k] + to_come < trial_.job.mixture.layers[k].solid_fraction)
      loose_layers_.push_back(k);
  }
  return is_too_loose && !loose_layers_.empty();
}

void FrictionalRelaxation::ease_friction() {
  if (!(unbalanced() < FrictionTuning::calm_balance)) return;
  const auto factor = [](double now) {
    return now > FrictionTuning::least_friction ? FrictionTuning::easing : 0;
  };
  if (layer_friction_.empty()) friction.between_grains *= factor(friction.between_grains);
  for (const std::size_t layer : loose_layers_)
    layer_friction_[layer] *= factor(layer_friction_[layer] * friction.between_grains);
  set_layer_friction();
}

bool FrictionalRelaxation::is_eased(double share) const {
  // A bed is as steady as its loosest layer.
  const double kept = layer_friction_.empty() ? 1
                      : share < 1             ? std::ranges::max(layer_friction_)
                                              : std::ranges::min(layer_friction_);
  return kept * friction.between_grains < share * uneased_;
}

bool FrictionalRelaxation::is_balanced() const {
  // The forces in the files are rounded, so the tolerance is met with room to spare.
  return unbalanced() < 0.8 * equilibrium_tolerance;
}

lm::SweepSchedule FrictionalRelaxation::resting_schedule(int least_horizon) const {
  if (!is_balanced()) return {FrictionTuning::sweeps, least_horizon};
  const double horizon = std::min(FrictionTuning::resting_horizon / std::sqrt(loading.strain),
                                  FrictionTuning::most_resting_horizon);
  return {(loading.strain < FrictionTuning::stiff_strain ? 2 : 1) * FrictionTuning::sweeps,
          std::max(static_cast<int>(horizon), least_horizon)};
}

void FrictionalRelaxation::exchange(const Archive& archive) {
  archive("friction.uneased", uneased_);
  for (std::size_t k = 0; k < layer_friction_.size(); ++k)
    archive("friction.layer_" + std::to_string(k + 1), layer_friction_[k]);
  set_layer_friction();
  FrictionalModel::exchange(archive);
}

}  // namespace grainpack
