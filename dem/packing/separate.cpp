#include "dem/packing/separate.hpp"

#include <limits>

#include "lm_optimizer/solver/damping.hpp"

namespace grainpack {
namespace {

constexpr double first_inflation = 6e-4;
constexpr double least_inflation = 1e-6;
/// The large classes need only be roughly apart before the next is added.
constexpr Index rough_iterations = 5;
constexpr int most_relocations = 12;
constexpr double least_separating_damping = 1e-6;

/// The share by which the grains must shrink for their overlaps to vanish, if the cost falls as
/// the square of that, as it does near jamming.
double strain(const Overlaps& overlaps) {
  return overlaps.virial > 0 ? 2 * overlaps.cost / overlaps.virial : 0;
}

/// On the way to a solution, the cost falls at least as fast as 1 / iterations.
bool stalled(std::span<const double> costs) {
  return costs.size() >= 16 && costs.back() > 0.7 * costs[costs.size() / 2];
}

/// The strain falls about evenly in its logarithm, from a third to under the inflation.
double share_done(const Bed& bed) {
  if (!bed.complete()) return 0;
  const double left = std::max(strain(bed.overlaps()), least_inflation);
  return std::clamp(std::log(3 * left) / std::log(first_inflation), 0.0, 1.0);
}

}  // namespace

void Separation::place(Bed& bed) const {
  const Phase phase(course, "place");
  if (!phase.resuming()) {
    bed.set_inflation(first_inflation);
    bed.place_next_class();
  }
  while (phase.goes_on(!bed.complete())) {
    minimize(bed, *make_model(bed), rough_iterations);
    bed.place_next_class();
  }
}

void Separation::loosen(Bed& bed) const {
  Phase phase(course, "loosen");
  if (phase.due("place")) place(bed);
  if (phase.due("rough")) minimize(bed, *make_model(bed), 2 * rough_iterations);
  bed.set_inflation(0);
}

bool Separation::separate(Bed& bed) const {
  Phase phase(course, "separate");
  if (phase.due("place")) place(bed);
  auto model = make_model(bed);
  int& relocations = phase.keep("relocations", 0);
  while (phase.due("apart") && !minimize(bed, *model, std::numeric_limits<Index>::max())) {
    const Overlaps left = bed.overlaps();
    if (strain(left) < 2 * bed.inflation() && bed.inflation() > least_inflation) {
      // Near jamming, the inflation itself may be what does not fit.
      bed.set_inflation(bed.inflation() / 4);
    } else if (left.violations < bed.count() / 2 && relocations++ < most_relocations) {
      // A jammed bed has more overlaps than grains. This is a crowded pocket, or a grain in a trap.
      model.reset();
      bed.relocate_stuck_grains();
      model = make_model(bed);
    } else {
      return false;
    }
  }
  return true;
}

double Separation::fitting_size_factor(Bed& bed) const {
  // The strain of a hard-pressed bed is a poor guide, so this lets the bed out in stages.
  const auto model = make_model(bed);
  Phase phase(course, "let_out");
  for (int& stage = phase.keep("stage", 0);
       phase.goes_on(stage < 6 && strain(bed.overlaps()) > 0.005); ++stage) {
    if (!phase.resuming()) bed.set_inflation(bed.inflation() - 0.7 * strain(bed.overlaps()));
    minimize(bed, *model, 8);
  }
  return std::clamp(1 + bed.inflation() - strain(bed.overlaps()), 0.0, 1.0);
}

bool Separation::minimize(const Bed& bed, BedModel& model, Index most_iterations) const {
  Phase phase(course, "minimize");
  // The classic step is blind to pairs that do not touch yet, and needs damping from the start.
  double& damping = phase.keep("damping", run.solver == Solver::dense ? 1 : 4e-4);
  const Index first = std::clamp<Index>(phase.keep("first", run.iterations()), 0, run.iterations());
  if (phase.resuming()) waypoint(model);

  const Index before = run.iterations();
  const auto keep_going = [&](const lm::Summary& summary) {
    const lm::Iteration& last = summary.history.back();
    run.add(last);
    on_iteration(share_done(bed));
    if (stalled(std::span(run.costs).subspan(first))) return false;
    // After an accepted step, the damping is all that a new loop needs to go on as this one will.
    if (last.accepted) {
      lm::Damping next(last.damping, least_separating_damping);
      next.accept(last.gain);
      damping = next.value();
      waypoint(model);
    }
    return true;
  };
  const lm::Summary summary =
      lm::run_loop(model, {.max_iterations = most_iterations - (before - first),
                           .cost_tolerance = 0,
                           .initial_damping = damping,
                           .least_damping = least_separating_damping,
                           .keep_going = keep_going,
                           .observer = bed.exec().observer()});
  // The iteration that ends the loop may not have been reported.
  if (run.iterations() < before + std::ssize(summary.history)) run.add(summary.history.back());
  return summary.stop == lm::Stop::solved;
}

}  // namespace grainpack
