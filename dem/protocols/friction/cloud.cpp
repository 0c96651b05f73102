#include "dem/protocols/friction/cloud.hpp"

#include "dem/protocols/job_rules.hpp"
#include "dem/protocols/trial.hpp"

namespace grainpack {
namespace {

struct CloudTuning {
  /// Of the frictionless bed's solid fraction.
  static constexpr double share = 0.82;
  /// Steps are short, and the deepest overlap takes about half of these.
  static constexpr int steps = 60;
  static constexpr lm::SweepSchedule schedule{4, 8};
  /// It sets only how sluggish a grain is that touches little.
  static constexpr double strain = 0.01;
  /// Clumps that still overlap by this share after so many iterations have wedged between walls. A
  /// cloud costs little, so it is given many starts.
  static constexpr double wedged_overlap = 2e-3;
  static constexpr Index parting_iterations = 60;
  static constexpr int parting_starts = 20;
};

/// Clumps can wedge even without friction, and no load would free them.
bool part_bodies(PackingTrial& trial, bool is_first) {
  if (is_first) {
    trial.system().set_inflation(0);
    trial.separation().descend(CloudTuning::parting_iterations);
    return true;
  }
  const bool is_wedged = trial.separation().deepest_overlap() > CloudTuning::wedged_overlap;
  trial.stop_minimizing();
  if (is_wedged && trial.context.start < CloudTuning::parting_starts) trial.start_afresh();
  return false;
}

}  // namespace

double cloud_fraction(const Job& job) { return CloudTuning::share * jamming_fraction(job); }

void scatter(PackingTrial& trial) {
  while (!trial.system().complete()) trial.system().place_next_class();
}

bool Untangle::advance(PackingTrial& trial) {
  if (trial.job.shape) return part_bodies(trial, steps++ == 0);
  // Between near walls, grains may be stuck beside each other.
  if (steps == 0 && (loosen.begun || trial.system().is_thin() || single_file_fraction(trial.job)))
    return loosen.advance(trial);
  if (steps == 0) trial.start_sliding({LawKind::hertz, CloudTuning::strain});
  if (steps++ == CloudTuning::steps) {
    trial.stop_minimizing();
    return false;
  }
  trial.frictional().advance({}, 0.1 * steps / CloudTuning::steps, CloudTuning::schedule);
  return true;
}

}  // namespace grainpack
