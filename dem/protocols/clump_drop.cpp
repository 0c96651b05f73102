#include "dem/protocols/clump_drop.hpp"

#include "dem/protocols/settling.hpp"

namespace grainpack {
namespace {

struct ClumpDropTuning {
  /// A loose clump then falls by about its step's bound.
  static constexpr double falling_strain = 4e-3;
  static constexpr lm::SweepSchedule schedule{8, 30};
  /// They have landed once so many steps release less energy than the smallest would in falling by
  /// the second, in its radii.
  static constexpr int watched_steps = 20;
  static constexpr double least_fall = 0.3;
  /// A fall is given so many steps for each of those radii in the bed's height.
  static constexpr double steps_per_radius = 20;
  /// The factor of the strain at each step after that. A clump then stays in its seat.
  static constexpr double easing = 0.94;
  static constexpr lm::SweepSchedule easing_schedule{24, 100};
};

Loading& loading_of(PackingTrial& trial) {
  return trial.has_friction() ? trial.frictional().loading : trial.relaxation().loading();
}

void set_strain(PackingTrial& trial, double strain, bool of_loose) {
  loading_of(trial).strain = strain;
  loading_of(trial).loose_strain = of_loose ? strain : 0;
  trial.has_friction() ? trial.frictional().evaluate() : trial.relaxation().evaluate_forces();
}

}  // namespace

bool DropLooseClumps::advance(PackingTrial& trial) {
  using Tuning = ClumpDropTuning;
  if (bed_strain == 0) {
    if (trial.balance().falling == 0) return false;
    bed_strain = loading_of(trial).strain;
    set_strain(trial, Tuning::falling_strain, true);
  }
  const double radius = trial.largest_diameter() / trial.size_ratio() / 2;
  if (!is_easing && steps++ % Tuning::watched_steps == 0) {
    const double weight = weights_of(trial.system(), loading_of(trial)).when_loose(radius);
    const double released = std::exchange(cost, trial.balance().cost) - trial.balance().cost;
    is_easing =
        steps > 1 && (released < Tuning::least_fall * radius * weight ||
                      steps * radius > Tuning::steps_per_radius * starting_height(trial.sample));
  }
  if (is_easing) {
    // The smallest clump strains its supports as a bed of one layer would.
    const double own = strain_under(trial.job, 2 * radius);
    if (loading_of(trial).strain < own) {
      set_strain(trial, std::exchange(*this, {}).bed_strain, false);
      return false;
    }
    set_strain(trial, Tuning::easing * loading_of(trial).strain, true);
  }
  const lm::SweepSchedule schedule = is_easing ? Tuning::easing_schedule : Tuning::schedule;
  if (trial.has_friction()) {
    trial.frictional().advance({}, 0, schedule);
  } else {
    trial.relaxation().minimize_once(schedule);
    trial.relaxation().evaluate_forces();
    trial.report(0);
  }
  return true;
}

}  // namespace grainpack
