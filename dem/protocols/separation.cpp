#include "dem/protocols/separation.hpp"

#include "dem/protocols/compression.hpp"
#include "dem/protocols/job_rules.hpp"
#include "dem/protocols/trial.hpp"
#include "dem/system/single_file.hpp"
#include "lm_optimizer/solver/loop.hpp"

namespace grainpack {

namespace {

bool has_stalled(std::span<const double> costs, const ParticleSystem& system) {
  using Tuning = SeparationTuning;
  const std::size_t half = costs.size() / 2;
  if (!system.has_convex_bodies())
    return costs.size() >= Tuning::least_stalled_iterations &&
           costs.back() > Tuning::stalled_share * costs[half];
  return costs.size() >= Tuning::least_stalled_convex_iterations &&
         std::ranges::min(costs.subspan(half)) >
             Tuning::stalled_convex_share * std::ranges::min(costs.first(half));
}

}  // namespace

Separation::Separation(PackingTrial& trial)
    : trial_(trial), model_(overlap_model(trial.system(), trial.context.algebra)) {}

double Separation::strain() const {
  return overlaps().virial > 0 ? 2 * overlaps().cost / overlaps().virial : 0;
}

void Separation::descend(Index most_iterations) {
  first_ = trial_.context.run.iterations();
  pause_ = last_ = first_ + most_iterations;
  damping_ = trial_.context.algebra != nullptr ? SeparationTuning::first_dense_damping
                                               : SeparationTuning::first_sparse_damping;
  model_->evaluate();
}

void Separation::descend_briefly(int steps_before) {
  model_->refresh_list();
  model_->set_steps(SeparationTuning::brief_steps + steps_before);
  descend(SeparationTuning::rough_iterations);
  pause_after(1);
}

bool Separation::step() {
  Run& run = trial_.context.run;
  const Index before = run.iterations();
  if (before >= std::min(pause_, last_)) return false;
  bool going_on = false;
  // Iterates up to the first step that is accepted. The damping is then all that the next call
  // needs to go on as one loop would have.
  const auto keep_going = [&](const lm::Summary& summary) {
    const lm::Iteration& last = summary.history.back();
    run.add(last);
    trial_.report(share_done());
    const auto costs = std::span(run.costs).subspan(std::min(first_, before));
    const bool stalled = has_stalled(costs, trial_.system());
    going_on = last.accepted && !stalled;
    return !last.accepted && !stalled;
  };
  const lm::Summary summary = lm::run_loop(*model_, {.max_iterations = last_ - before,
                                                     .cost_tolerance = 0,
                                                     .initial_damping = damping_,
                                                     .least_damping = least_sparse_damping,
                                                     .keep_going = keep_going,
                                                     .observer = trial_.context.exec.observer()});
  if (lm::Observer* observer = trial_.context.exec.observer();
      observer != nullptr && !summary.history.empty())
    observer->approached("Overlaps left", static_cast<double>(model_->overlaps().violations), 0);
  // The iteration that ends the loop may not have been reported.
  if (run.iterations() < before + std::ssize(summary.history)) run.add(summary.history.back());
  if (!going_on) {
    last_ = 0;
    return false;
  }
  lm::Damping next(summary.history.back().damping, least_sparse_damping);
  next.accept(summary.history.back().gain);
  damping_ = next.value();
  return true;
}

void Separation::exchange(const Archive& archive) {
  archive("separation.first", first_);
  archive("separation.pause", pause_);
  archive("separation.last", last_);
  archive("separation.damping", damping_);
  model_->exchange(archive);
  if (!archive.saving) model_->resume();
}

/// The strain falls about evenly in its logarithm, from a third to under the inflation. Under
/// load, this is only the first twentieth of the work.
double Separation::share_done() const {
  if (!trial_.system().complete()) return 0;
  const double left = std::max(strain(), SeparationTuning::least_inflation);
  const double share =
      std::clamp(std::log(3 * left) / std::log(SeparationTuning::first_inflation), 0.0, 1.0);
  return (traits(state_of(trial_.job)).takes_fraction ? 1 : 0.05) * share;
}

bool PlaceAtRandom::advance(PackingTrial& trial) {
  ParticleSystem& system = trial.system();
  system.set_inflation(SeparationTuning::first_inflation);
  if (system.complete()) return false;
  trial.stop_minimizing();
  system.place_next_class();
  if (system.complete()) return false;
  trial.start_separation().descend(SeparationTuning::rough_iterations);
  return true;
}

bool Loosen::advance(PackingTrial& trial) {
  if (std::exchange(begun, true)) {
    trial.system().set_inflation(trial.job.shape && !traits(state_of(trial.job)).bears_load
                                     ? CompressionTuning::most_opening
                                     : 0);
    return false;
  }
  if (single_file_fraction(trial.job)) {
    trial.stop_minimizing();
    line_up(trial.system(), trial.sample.container.filled_bounds());
  }
  trial.start_separation().descend(2 * SeparationTuning::rough_iterations);
  return true;
}

}  // namespace grainpack
