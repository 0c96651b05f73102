#include "dem/packing/separate.hpp"

#include <limits>

#include "dem/packing/sparse_model.hpp"

namespace grainpack {
namespace {

constexpr double first_inflation = 6e-4;
constexpr double least_inflation = 1e-6;
/// The large classes need only be roughly apart before the next is added.
constexpr int rough_iterations = 5;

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

class Protocol {
 public:
  Protocol(Bed& bed, Run& run, const OnIteration& on_iteration)
      : bed_(bed), run_(run), on_iteration_(on_iteration) {}

  /// Minimises until solved, stalled or out of iterations. True if solved.
  bool minimize(lm::Model& model, Index most_iterations = std::numeric_limits<Index>::max()) {
    const auto keep_going = [&](const lm::Summary& summary) {
      on_iteration_(share_done());
      return !stalled(summary);
    };
    const lm::Summary summary = lm::run_loop(model, {.max_iterations = most_iterations,
                                                     .cost_tolerance = 0,
                                                     .initial_damping = 4e-4,
                                                     .least_damping = 1e-6,
                                                     .keep_going = keep_going});
    for (const lm::Iteration& iteration : summary.history) {
      run_.costs.push_back(iteration.cost);
      run_.inner_iterations += iteration.inner_iterations;
    }
    return summary.stop == lm::Stop::solved;
  }

  std::unique_ptr<lm::Model> new_model() const { return sparse_model(bed_); }

 private:
  /// The strain falls about evenly in its logarithm, from a third to under the inflation.
  double share_done() const {
    if (!bed_.complete()) return 0;
    const double left = std::max(strain(bed_.overlaps()), least_inflation);
    return std::clamp(std::log(3 * left) / std::log(first_inflation), 0.0, 1.0);
  }

  Bed& bed_;
  Run& run_;
  const OnIteration& on_iteration_;
};

}  // namespace

bool separate(Bed& bed, Run& run, const OnIteration& on_iteration) {
  Protocol protocol(bed, run, on_iteration);
  bed.set_inflation(first_inflation);
  bed.place_next_class();
  while (!bed.complete()) {
    protocol.minimize(*protocol.new_model(), rough_iterations);
    bed.place_next_class();
  }

  const auto model = protocol.new_model();
  while (!protocol.minimize(*model)) {
    // Near jamming, the inflation itself may be what does not fit.
    const bool nearly_fits = strain(bed.overlaps()) < 2 * bed.inflation();
    if (!nearly_fits || bed.inflation() < least_inflation) return false;
    bed.set_inflation(bed.inflation() / 4);
  }
  return true;
}

double fitting_size_factor(Bed& bed, Run& run, const OnIteration& on_iteration) {
  // The strain of a hard-pressed bed is a poor guide, so this lets the bed out in stages.
  Protocol protocol(bed, run, on_iteration);
  const auto model = protocol.new_model();
  for (int stage = 0; stage < 6 && strain(bed.overlaps()) > 0.005; ++stage) {
    bed.set_inflation(bed.inflation() - 0.7 * strain(bed.overlaps()));
    protocol.minimize(*model, 6);
  }
  return std::clamp(1 + bed.inflation() - strain(bed.overlaps()), 0.0, 1.0);
}

}  // namespace grainpack
