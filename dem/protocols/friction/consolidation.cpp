// A loose cloud of grains is compressed until it bears its stress, as a specimen is consolidated.
// It is soft at first, and hardens in stages. To get denser, it has less friction for a while
// (Thornton, 2000).
#include "dem/protocols/friction/consolidation.hpp"

#include "dem/protocols/compression.hpp"
#include "dem/protocols/friction/bring_to_rest.hpp"
#include "dem/protocols/friction/cloud.hpp"
#include "dem/protocols/friction/density_search.hpp"
#include "dem/protocols/friction/stress_servo.hpp"

namespace grainpack {
namespace {

struct ConsolidationTuning {
  /// Softer grains would be pressed into a denser bed. Each stage then divides the strain by the
  /// second.
  static constexpr double first_strain = 3.5e-3;
  static constexpr double hardening = 2.5;
  /// The friction is lowered only while the mean stress is within this share.
  static constexpr double easing_error = 0.1;
  /// A bed that is too loose even without friction is pressed harder for a while: each time by this
  /// factor more, up to the second strain.
  static constexpr double pressing = 1.35;
  static constexpr double most_pressed_strain = 0.05;
  /// Unloading a frictionless bed widens it by this share of the strain that is taken off.
  static constexpr double rebound = 0.9;
  /// What the first strain and the margin of friction add to the solid fraction.
  static constexpr double first_compaction = 0.012;
};
using Consolidation = ConsolidationTuning;

/// A lid alone would press the contacts into its own direction. So it starts about where it will
/// end, and the grains grow.
Scaling cloud_scaling(PackingTrial& trial) {
  const Job& job = trial.job;
  if (only_moves(job)) return {};
  const double placed = trial.sample.solid_fraction;
  const double cloud = cloud_fraction(job);
  const double loosest =
      jamming_fraction(job) - loosening_by_friction(job, 0) + Consolidation::first_compaction;
  const double aim = density_aim(trial.context);
  const double end = std::clamp(aim > 0 ? aim : loosest, cloud,
                                jamming_fraction(job) + Consolidation::first_compaction);
  ParticleSystem& system = trial.system();
  Scaling scaling{std::pow(cloud / (trial.control.moves_lid ? end : placed), 1.0 / system.dim())};
  if (trial.control.moves_lid) scaling.stretch[system.dim() - 1] = placed / end;
  return scaling;
}

void make_cloud(PackingTrial& trial) {
  scatter(trial);
  if (trial.job.shape) return;
  trial.system().scale(cloud_scaling(trial));
  trial.system().build_list();
}

void begin_with_friction(PackingTrial& trial, double strain) {
  FrictionalRelaxation& bed = trial.start_sliding({LawKind::hertz, strain});
  bed.take_flowing_friction(final_strain(trial));
}

/// The frictionless bed is firm, or has its stress. If it is the one that is wanted, it gets its
/// friction.
void leave_densest(PackingTrial& trial) {
  const DensityPlan plan = plan_density(trial.context);
  const double pressed = fraction_now(trial);
  const double rebound = Consolidation::rebound * trial.system().dim() *
                         (trial.relaxation().strain() - final_strain(trial));
  const double fraction = pressed * (1 - rebound);
  if (plan.measures) return note_end_of_range(trial, fraction);
  if (plan.wanted == 0 || is_near(fraction, plan.wanted))
    return begin_with_friction(trial, final_strain(trial));
  plan.wanted > fraction ? note_too_loose(trial, fraction) : note_too_dense(trial, fraction, true);
}

/// Under an equal stress on all axes, to the job's strain, and to the density that is aimed at.
struct Consolidate {
  StressServo servo;
  double strain = 0;
  /// The highest so far.
  double peak = 0;
  int steps = 0;

  bool advance(PackingTrial& trial) {
    if (strain == 0 && trial.has_friction()) return false;
    if (strain == 0) {
      begin_with_friction(trial, strain = Consolidation::first_strain);
      if (trial.control.moves_lid)
        servo.growth_to_come = std::max(-std::log(trial.system().common_size_factor()), 0.0);
    }
    FrictionalRelaxation& bed = trial.frictional();
    const bool is_last = strain <= final_strain(trial);
    bed.loading.strain = std::max(strain, final_strain(trial));
    const double error = std::abs(StressServo::mean_error(trial));
    const bool is_pressed = error < Consolidation::easing_error;
    const bool too_loose = fraction_now(trial) < density_aim(trial.context);
    const bool is_calm =
        bed.unbalanced() < FrictionTuning::rough_balance && error < FrictionTuning::rough_error;
    const bool can_ease = bed.can_ease(too_loose);
    if (can_ease && is_pressed) bed.ease_friction();
    const bool is_annealing = strain == peak;
    const bool is_done =
        (is_calm && !can_ease) || (bed.is_eased() && is_pressed && !too_loose && !is_annealing);
    const bool is_over = is_done || ++steps > FrictionTuning::most_steps;
    servo.must_grow = servo.must_grow || (is_over && (is_last || density_aim(trial.context) == 0));
    const double harder = Consolidation::pressing *
                          std::max({peak, Consolidation::first_strain, final_strain(trial)});
    if (is_over && too_loose && !is_near(fraction_now(trial), density_aim(trial.context)) &&
        harder < Consolidation::most_pressed_strain) {
      strain = peak = harder;
      steps = 0;
    } else if (is_over && !(servo.must_grow && servo.growth_to_come > 0)) {
      if (is_last) return false;
      strain /= Consolidation::hardening;
      servo.must_grow = false;
      // A loose bed would otherwise creep under its lid alone, which makes its stresses unequal.
      servo.may_shrink = !bed.is_eased();
      steps = 0;
    }
    bed.advance(
        servo.drive(trial),
        0.1 + 0.6 * std::log(Consolidation::first_strain / bed.loading.strain) /
                  std::max(std::log(Consolidation::first_strain / final_strain(trial)), 1.0));
    return true;
  }

  void exchange(const Archive& archive) {
    servo.exchange(archive);
    archive("stage.strain", strain);
    archive("stage.peak", peak);
    archive("stage.steps", steps);
  }
};

}  // namespace

Protocol consolidation_protocol(const RunContext& context) {
  const DensityPlan plan = plan_density(context);
  Protocol protocol{{}, stress_controller(context.job.fit == Fit::last_length)};
  const auto add = [&](std::initializer_list<Stage> stages) {
    protocol.stages.insert(protocol.stages.end(), stages);
  };
  if (plan.from_densest) {
    const auto hold_stress = [](PackingTrial& trial) {
      trial.relaxation().loading().holds_stress = true;
    };
    add({{"place", PlaceAtRandom{}},
         {"grow", GrowBodies{}},
         {"loosen", Loosen{}},
         {"compress", Compress{}},
         {"firm", Ease{firm_strain}}});
    if (!plan.measures && plan.wanted == 0) add({{"count", Once{correct_count}}});
    // The last stages take most of the time, and change little but the strain.
    const double densest = context.search.densest;
    if (!plan.measures && (plan.wanted == 0 || densest == 0 || is_near(densest, plan.wanted)))
      add({{"ease", Ease{final_strain}},
           {"hold", Once{hold_stress}},
           {"equilibrate", Equilibrate{}}});
    add({{"leave densest", Once{leave_densest}}});
  } else {
    add({{"cloud", Once{make_cloud}},
         {"grow", GrowBodies{cloud_scaling}},
         {"untangle", Untangle{}}});
  }
  add({{"consolidate", Consolidate{}}, {"rest", BringToRest{}}});
  return protocol;
}

}  // namespace grainpack
