#include "dem/protocols/friction/stress_servo.hpp"

#include "dem/protocols/compression.hpp"

namespace grainpack {
namespace {

/// The gains are shares of the strain that would end the error if the grains only followed the
/// cell.
struct ServoTuning {
  static constexpr double proportional = 0.7;
  /// A bed that flows is far softer, and the integral builds up its speed. It leaks, so that it
  /// does not swing.
  static constexpr double integral = 0.15;
  static constexpr double kept_integral = 0.95;
  /// Grains turn and so undo most of a strain that acts on the slips alone. Its gain is this many
  /// times as high in the loosest bed, and falls with each further contact of a grain.
  static constexpr double most_slip_gain = 10;
  static constexpr double least_slip_gain = 3;
  static constexpr double slip_gain_per_contact = 3;
  /// The strain of a sweep, over the root of the typical one, as an inertial number. A faster bed
  /// would end denser.
  static constexpr double most_rate = 1e-3;
  /// A step's strain stays within what the pair list sets aside for it.
  static constexpr double most_step = ParticleSystem::most_inflation / 4;
};

double goal_virial(PackingTrial& trial) {
  return trial.balance().unit_virial * std::pow(trial.frictional().loading.strain, 1.5);
}

double slip_gain(PackingTrial& trial) {
  const ParticleSystem& system = trial.system();
  const double spare_contacts =
      2 * trial.balance().contacts / system.all_bodies() - (system.dim() + 1);
  return std::clamp(
      ServoTuning::most_slip_gain - ServoTuning::slip_gain_per_contact * spare_contacts,
      ServoTuning::least_slip_gain, ServoTuning::most_slip_gain);
}

double steer(double error, double& integral, double most) {
  integral = std::clamp(ServoTuning::kept_integral * integral + ServoTuning::integral * error,
                        -most, most);
  return std::clamp(ServoTuning::proportional * error + integral, -most, most);
}

}  // namespace

double StressServo::mean_error(PackingTrial& trial) {
  return trial.balance().virial / goal_virial(trial) - 1;
}

double StressServo::error(PackingTrial& trial) const {
  double largest = std::abs(mean_error(trial));
  const int dim = trial.system().dim();
  for (int axis = 0; axis < dim && deviator != Deviator::free; ++axis) {
    const double goal = shares[axis] * goal_virial(trial) / dim;
    largest =
        std::max(largest, std::abs(trial.frictional().balance().virials[axis] / goal - 1) / 2);
  }
  return largest;
}

Drive StressServo::drive(PackingTrial& trial) {
  const FrictionBalance& balance = trial.frictional().balance();
  const double strain = trial.frictional().loading.strain;
  const int dim = trial.system().dim();
  const int last = dim - 1;
  const bool has_lid = trial.control.moves_lid;
  const double goal = goal_virial(trial);
  // As for a frictionless bed: one that is still loose has too few contacts to tell its stiffness.
  double stiffness = std::max(balance.stiffness, goal / strain);
  if (has_lid) stiffness = std::max(stiffness, dim * balance.axial_stiffness);
  const double most = stride_share(trial.job) *
                      std::min(ServoTuning::most_rate * std::sqrt(strain) * FrictionTuning::sweeps,
                               ServoTuning::most_step);
  const double mean = steer((balance.virial - goal) / stiffness, mean_integral_, most);

  Vec3 distortion;
  double excess = 0;
  for (int axis = 0; axis < dim && deviator != Deviator::free; ++axis) {
    const double error = dim * balance.virials[axis] - shares[axis] * balance.virial;
    distortion[axis] = steer(error / stiffness, deviator_integral_[axis], most);
    excess += distortion[axis] / dim;
  }
  for (int axis = 0; axis < dim; ++axis) distortion[axis] -= excess;

  const bool shears = deviator == Deviator::by_shear && trial.job.fit != Fit::none;
  Drive drive{.slip = (shears ? 1 : slip_gain(trial)) * distortion};
  if (!has_lid) {
    drive.growth = -mean;
    if (shears) std::swap(drive.stretch, drive.slip);
  } else if (shears) {
    // Growing the grains stands for moving all side walls in.
    const double lateral = -distortion[last] / last;
    drive.growth = -(mean + lateral);
    drive.stretch[last] = distortion[last] - lateral;
    for (int axis = 0; axis < dim; ++axis)
      drive.slip[axis] = axis < last ? distortion[axis] - lateral : 0;
  } else {
    const double growth = std::min(growth_to_come, must_grow    ? most / 2
                                                   : may_shrink ? -mean
                                                                : std::max(-mean, 0.0));
    growth_to_come -= growth;
    drive.growth = std::expm1(growth);
    drive.stretch[last] =
        std::clamp(dim * (mean + growth), -2 * ServoTuning::most_step, 2 * ServoTuning::most_step);
  }
  return drive;
}

void StressServo::exchange(const Archive& archive) {
  int kind = static_cast<int>(deviator);
  archive("servo.deviator", kind);
  deviator = static_cast<Deviator>(kind);
  archive("servo.shares", shares);
  archive("servo.growth_to_come", growth_to_come);
  archive("servo.may_shrink", may_shrink);
  archive("servo.must_grow", must_grow);
  archive("servo.mean", mean_integral_);
  archive("servo.distortion", deviator_integral_);
}

}  // namespace grainpack
