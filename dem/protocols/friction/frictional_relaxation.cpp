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
}

void FrictionalRelaxation::advance(const Drive& drive, double share_done,
                                   lm::SweepSchedule schedule) {
  step(drive, schedule);
  RunContext& context = trial_.context;
  context.run.add(
      lm::Iteration{.cost = balance().cost, .accepted = true, .inner_iterations = schedule.sweeps});
  if (lm::Observer* observer = context.exec.observer())
    observer->iterated(balance().cost, true, schedule.sweeps);
  trial_.report(share_done);
}

void FrictionalRelaxation::take_resting_friction(double final_strain) {
  const Friction whole = friction_of(trial_.job.material, state_of(trial_.job));
  const double share = 1 / (1 + FrictionTuning::resting_margin * unsteadiness(final_strain));
  friction = {share * whole.between_grains, share * whole.at_walls};
}

void FrictionalRelaxation::take_flowing_friction(double final_strain) {
  take_resting_friction(final_strain);
  const double margin = FrictionTuning::flowing_margin * unsteadiness(final_strain);
  friction.between_grains /= 1 + margin * (friction.between_grains + FrictionTuning::margin_offset);
  uneased_ = friction.between_grains;
}

void FrictionalRelaxation::ease_friction() {
  if (!(unbalanced() < FrictionTuning::calm_balance)) return;
  const double factor =
      friction.between_grains > FrictionTuning::least_friction ? FrictionTuning::easing : 0;
  friction.between_grains *= factor;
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
  FrictionalModel::exchange(archive);
}

}  // namespace grainpack
