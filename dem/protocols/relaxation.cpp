#include "dem/protocols/relaxation.hpp"

#include "dem/protocols/trial.hpp"

namespace grainpack {
namespace {

struct RelaxationTuning {
  /// Steps that are short against the momentum, so that grains carry on past each other.
  static constexpr lm::SweepSchedule shaking{24, 300};
  /// A step lasts some responses, so that hard beds linearise seldom, within these sweeps.
  static constexpr double step_time = 4;
  static constexpr double least_sweeps = 12;
  static constexpr double most_sweeps = 100;
  /// The responses at each strain, with all the momentum that they build up. Below a strain of
  /// 1e-4, grains hardly change places any more, so the runs grow no longer.
  static constexpr double easing_time = 12;
  static constexpr double most_easing_response = 100;
  static constexpr double endless_horizon = 1e6;
  /// So many rejections raise the damping by 2^36. Once that has lowered no cost twice in a row,
  /// the forces balance to their rounding.
  static constexpr int most_rejections = 8;
  static constexpr int most_still_steps = 2;
};

/// The model of ellipsoids lacks their curvature, so each step stirs them a little.
struct EllipsoidTuning {
  /// Short steps stir less, and a momentum of so many responses lets that die down.
  static constexpr int most_sweeps = 30;
  static constexpr double horizon = 10;
  /// They turn into their places slowly, and more slowly still once they are hard. So they are
  /// eased for so many times as long, down to this strain.
  static constexpr double patience = 12;
  static constexpr double least_patient_strain = 3e-4;
};

/// Times are in responses. Momentum ends a slow rearrangement, but keeps the contacts ringing, so
/// each swing with it is followed by a calm without. Both grow with the rounds, as what is left
/// is slower and slower.
struct RestTuning {
  /// Bounds the cost of a round for the hardest grains.
  static constexpr double most_response = 200;
  static constexpr int swing_time(int round) { return std::min(10 << round, longest_swing); }
  static constexpr int longest_swing = 320;
  static constexpr int swing_horizon = 10;
  static constexpr int calm_time(int round) { return std::min(8 + 4 * round, 24); }
  /// In sweeps.
  static constexpr double calm_horizon(int round) { return 20.0 + 30 * round; }
  /// In a bed with more grains times response than this, some grains are always rearranging, and
  /// waiting for the last is futile. It gets fewer rounds for its aim, and no confirmation.
  static constexpr double most_ending_size = 3e5;
  static constexpr int ending_rounds = 24;
  static constexpr int endless_rounds = 7;
  static constexpr int last_rounds = 14;
};

}  // namespace

Relaxation::Relaxation(PackingTrial& trial, const Loading& loading)
    : trial_(trial), model_(loaded_model(trial.system(), loading, trial.context.algebra)) {}

bool Relaxation::is_balanced(double tolerance) const {
  return unbalanced() <= tolerance && trial_.control.on_target(trial_);
}

void Relaxation::evaluate_forces() {
  model_->refresh_list();
  model_->evaluate();
  if (trial_.follow_load(loading())) model_->evaluate();
}

void Relaxation::shake(int steps) {
  schedule_ = RelaxationTuning::shaking;
  sweeps_left_ = steps * schedule_.sweeps;
  ends_when_still_ = false;
}

void Relaxation::run(double sweeps, double momentum_horizon) {
  using Tuning = RelaxationTuning;
  LM_EXPECT(strain() > 0 && sweeps > 0);
  model_->reject();
  trial_.control.adjust(trial_);
  evaluate_forces();
  const double per_step =
      std::clamp(Tuning::step_time * response(), Tuning::least_sweeps, Tuning::most_sweeps);
  schedule_ = {static_cast<int>(per_step), static_cast<int>(momentum_horizon)};
  if (trial_.system().has_convex_bodies()) {
    schedule_ = {
        std::min(schedule_.sweeps, EllipsoidTuning::most_sweeps),
        static_cast<int>(std::min(momentum_horizon, EllipsoidTuning::horizon * response()))};
  }
  sweeps_left_ = sweeps;
  ends_when_still_ = true;
  still_steps_ = 0;
}

void Relaxation::ease(double target, double patience) {
  using Tuning = RelaxationTuning;
  loading().strain = std::max(strain() / 2, target);
  // Grains that lie exactly in one plane or line would stay there, however much room they get.
  if (trial_.system().is_thin()) trial_.system().nudge(strain());
  if (trial_.system().has_convex_bodies() && strain() > EllipsoidTuning::least_patient_strain)
    patience *= EllipsoidTuning::patience;
  run(patience * Tuning::easing_time * std::min(response(), Tuning::most_easing_response),
      Tuning::endless_horizon);
}

bool Relaxation::step() {
  if (sweeps_left_ <= 0) return false;
  const bool moved = minimize_once(schedule_);
  trial_.control.adjust(trial_);
  evaluate_forces();
  if (lm::Observer* observer = trial_.context.exec.observer())
    observer->approached(equilibrium_criterion, unbalanced(), equilibrium_tolerance);
  // Most of the work is at low strain, and few beds need less than 5e-5.
  trial_.report(std::clamp(0.1 + 0.006 * response(), 0.0, 0.95));
  still_steps_ =
      moved || !ends_when_still_ || !trial_.control.on_target(trial_) ? 0 : still_steps_ + 1;
  sweeps_left_ =
      still_steps_ < RelaxationTuning::most_still_steps ? sweeps_left_ - schedule_.sweeps : 0;
  return true;
}

bool Relaxation::minimize_once(lm::SweepSchedule schedule) {
  LM_EXPECT(schedule.sweeps > 0);
  model_->schedule = schedule;
  // The classic step is blind to pairs that are far apart, and needs damping like their pull.
  const lm::Summary tries = lm::run_loop(
      *model_,
      {.max_iterations = RelaxationTuning::most_rejections,
       .cost_tolerance = 0,
       .initial_damping = trial_.context.algebra != nullptr ? strain() : least_sparse_damping,
       .keep_going = [](const lm::Summary& summary) { return !summary.history.back().accepted; },
       .observer = trial_.context.exec.observer()});
  trial_.context.run.add(tries);
  return !tries.history.empty() && tries.history.back().accepted;
}

void Relaxation::exchange(const Archive& archive) {
  archive("relaxation.sweeps", schedule_.sweeps);
  archive("relaxation.horizon", schedule_.momentum_horizon);
  archive("relaxation.sweeps_left", sweeps_left_);
  archive("relaxation.ends_when_still", ends_when_still_);
  archive("relaxation.still_steps", still_steps_);
  model_->exchange(archive);
  if (!archive.saving) model_->resume();
}

void exchange_loading(Loading& loading, const Archive& archive) {
  int law = static_cast<int>(loading.law);
  archive("load.law", law);
  loading.law = static_cast<LawKind>(law);
  archive("load.strain", loading.strain);
  archive("load.holds_stress", loading.holds_stress);
  archive("load.spares_sides", loading.spares_sides);
  archive("load.gravity", loading.gravity);
  archive("load.pace_radius", loading.pace_radius);
  archive("load.loose_strain", loading.loose_strain);
  archive("load.overload", loading.overload);
  archive("load.least_radius", loading.least_radius);
  archive("load.most_radius", loading.most_radius);
  archive("load.size_stiffness", loading.size_stiffness);
  archive("load.size_target", loading.size_target);
}

bool Ease::advance(PackingTrial& trial) {
  if (target == 0) target = choose_target(trial);
  if (!(trial.relaxation().strain() > target)) return false;
  trial.relaxation().ease(target, patience);
  return true;
}

bool Rest::advance(Relaxation& relaxation, double tolerance, int most_rounds, bool confirm) {
  using Tuning = RestTuning;
  if (runs == 0) time = std::min(relaxation.response(), Tuning::most_response);
  // The first round has no swing.
  const int round = (runs + 1) / 2;
  if (runs++ % 2 == 0) {
    relaxation.run(Tuning::calm_time(round) * time, std::min(time, Tuning::calm_horizon(round)));
    return true;
  }
  const bool before = std::exchange(balanced, relaxation.is_balanced(tolerance));
  if ((balanced && (before || !confirm)) || round >= most_rounds) return false;
  relaxation.run((balanced ? Tuning::longest_swing : Tuning::swing_time(round)) * time,
                 Tuning::swing_horizon * time);
  return true;
}

void Rest::exchange(const Archive& archive) {
  archive("rest.runs", runs);
  archive("rest.time", time);
  archive("rest.balanced", balanced);
}

bool Equilibrate::advance(PackingTrial& trial) {
  using Tuning = RestTuning;
  Relaxation& relaxation = trial.relaxation();
  if (aiming) {
    if (rest.runs == 0)
      can_end = trial.system().all_bodies() * relaxation.response() < Tuning::most_ending_size;
    const int rounds = can_end ? Tuning::ending_rounds : Tuning::endless_rounds;
    if (rest.advance(relaxation, equilibrium_tolerance / 10, rounds, can_end)) return true;
    if (rest.balanced) return false;
    *this = {.aiming = false};
  }
  return rest.advance(relaxation, equilibrium_tolerance, Tuning::last_rounds);
}

void Equilibrate::exchange(const Archive& archive) {
  rest.exchange(archive);
  archive("stage.aiming", aiming);
  archive("stage.can_end", can_end);
}

}  // namespace grainpack
