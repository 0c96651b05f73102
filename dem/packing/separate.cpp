#include "dem/packing/separate.hpp"

#include <limits>

namespace grainpack {
namespace {

constexpr double first_inflation = 6e-4;
constexpr double least_inflation = 1e-6;
/// The large classes need only be roughly apart before the next is added.
constexpr Index rough_iterations = 5;
constexpr int most_relocations = 12;

/// The share by which the grains must shrink for their overlaps to vanish, if the cost falls as
/// the square of that, as it does near jamming.
double strain(const Overlaps& overlaps) {
  return overlaps.virial > 0 ? 2 * overlaps.cost / overlaps.virial : 0;
}

/// On the way to a solution, the cost falls at least as fast as 1 / iterations.
bool stalled(const lm::Summary& summary) {
  const std::size_t done = summary.history.size();
  return done >= 16 && summary.cost > 0.7 * summary.history[done / 2].cost;
}

/// The strain falls about evenly in its logarithm, from a third to under the inflation.
double share_done(const Bed& bed) {
  if (!bed.complete()) return 0;
  const double left = std::max(strain(bed.overlaps()), least_inflation);
  return std::clamp(std::log(3 * left) / std::log(first_inflation), 0.0, 1.0);
}

}  // namespace

void Separation::place(Bed& bed) const {
  bed.set_inflation(first_inflation);
  bed.place_next_class();
  while (!bed.complete()) {
    minimize(bed, *make_model(bed), rough_iterations);
    bed.place_next_class();
  }
}

void Separation::loosen(Bed& bed) const {
  place(bed);
  minimize(bed, *make_model(bed), 2 * rough_iterations);
  bed.set_inflation(0);
}

bool Separation::separate(Bed& bed) const {
  place(bed);
  auto model = make_model(bed);
  for (int relocations = 0; !minimize(bed, *model, std::numeric_limits<Index>::max());) {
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
  for (int stage = 0; stage < 6 && strain(bed.overlaps()) > 0.005; ++stage) {
    bed.set_inflation(bed.inflation() - 0.7 * strain(bed.overlaps()));
    minimize(bed, *model, 8);
  }
  return std::clamp(1 + bed.inflation() - strain(bed.overlaps()), 0.0, 1.0);
}

bool Separation::minimize(const Bed& bed, lm::Model& model, Index most_iterations) const {
  const auto keep_going = [&](const lm::Summary& summary) {
    on_iteration(share_done(bed));
    return !stalled(summary);
  };
  // The classic step is blind to pairs that do not touch yet, and needs damping from the start.
  const lm::Summary summary =
      lm::run_loop(model, {.max_iterations = most_iterations,
                           .cost_tolerance = 0,
                           .initial_damping = run.solver == Solver::dense ? 1 : 4e-4,
                           .least_damping = 1e-6,
                           .keep_going = keep_going,
                           .observer = bed.exec().observer()});
  run.add(summary);
  return summary.stop == lm::Stop::solved;
}

}  // namespace grainpack
