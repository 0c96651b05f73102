#include "dem/packing/loaded/relaxation.hpp"

namespace grainpack {
namespace {

constexpr double endless = 1e6;
/// Once no damping lowers the cost so many times in a row, the forces balance to their rounding.
constexpr int most_still_steps = 2;

}  // namespace

Relaxation::Relaxation(Attempt& attempt, std::unique_ptr<LoadedModel> model)
    : attempt_(attempt), model_(std::move(model)) {
  if (attempt.course().saved() == nullptr) model_->weigh();
}

void Relaxation::shake(int steps) {
  Phase phase(attempt_.course(), "shake");
  for (int& done = phase.keep("steps", 0); phase.goes_on(done < steps); ++done) step(24, 300);
}

void Relaxation::ease_to(double target, double patience) {
  Phase phase(attempt_.course(), "ease");
  target = phase.keep("target", target);
  while (phase.goes_on(strain() > target)) {
    loading().strain = std::max(strain() / 2, target);
    // Below a strain of 1e-4, grains hardly change places any more.
    run(patience * 12 * std::min(response(), 100.0), endless);
  }
}

bool Relaxation::come_to_rest(double tolerance, int most_rounds, bool confirm) {
  // Momentum ends a slow rearrangement, but keeps the contacts ringing, so each run with it is
  // followed by one without.
  Phase phase(attempt_.course(), "rest");
  const double time = phase.keep("time", std::min(response(), 200.0));
  bool& balanced = phase.keep("balanced", false);
  for (int& round = phase.keep("round", 0); phase.goes_on(round < most_rounds); ++round) {
    if (round > 0 && phase.due("swing")) {
      run((balanced ? 320 : std::min(10 << round, 320)) * time, 10 * time);
    }
    if (phase.due("calm"))
      run(std::min(8 + 4 * round, 24) * time, std::min(time, 20.0 + 30 * round));
    const bool before = std::exchange(balanced, unbalanced() <= tolerance && on_target());
    if (balanced && (before || !confirm)) break;
  }
  return balanced;
}

bool Relaxation::come_to_equilibrium() {
  // In a large or hard bed, some grains are always rearranging, and waiting for the last is futile.
  Phase phase(attempt_.course(), "equilibrium");
  const bool can_end = phase.keep("can_end", attempt_.bed().count() * response() < 3e5);
  return (phase.due("aim") &&
          come_to_rest(equilibrium_tolerance / 10, can_end ? 24 : 7, can_end)) ||
         (phase.due("tolerance") && come_to_rest(equilibrium_tolerance, 14));
}

void Relaxation::run(double sweeps, double memory) {
  Phase phase(attempt_.course(), "run");
  if (!phase.resuming()) {
    model_->reject();
    adjust();
    model_->weigh();
  }
  const int per_step =
      phase.keep("per_step", static_cast<int>(std::clamp(4 * response(), 12.0, 100.0)));
  const int remembered = phase.keep("memory", static_cast<int>(memory));
  sweeps = phase.keep("sweeps", sweeps);
  int& still = phase.keep("still", 0);
  for (int& done = phase.keep("done", 0); phase.goes_on(done < sweeps && still < most_still_steps);
       done += per_step) {
    still = step(per_step, remembered) || !on_target() ? 0 : still + 1;
  }
}

bool Relaxation::step(int sweeps, int memory) {
  if (attempt_.waypoint(model_.get())) model_->weigh();
  model_->sweeps = sweeps;
  model_->memory = memory;
  const bool moved = attempt_.step(*model_, model_->least_damping());
  adjust();
  model_->weigh();
  // Most of the work is at low strain, and few beds need less than 5e-5.
  attempt_.report(std::clamp(0.1 + 0.006 * response(), 0.0, 0.95));
  return moved;
}

}  // namespace grainpack
