#include <fmt/core.h>

#include "dem/model/errors.hpp"
#include "dem/packing/states/states.hpp"

namespace grainpack {
namespace {

[[noreturn]] void give_up(const Plan& plan, double size_factor) {
  const double jammed = plan.solid_fraction * std::pow(size_factor, plan.container.dim());
  // The last hundredths before jamming take a hundred times the work.
  const double within_reach = 0.96 * jammed;
  throw Unreachable(fmt::format(
      "solid fraction {:.4g} cannot be reached: these grains jam in this container at about "
      "{:.2g}; ask for {:.2g} or less (porosity {:.2f} or more), or for --state jammed or dense",
      plan.solid_fraction, jammed, within_reach, 1 - within_reach));
}

/// Grains that, with their gaps, have more volume than the container would swamp the pair list.
void check_room_for_gaps(const Plan& plan, double gap) {
  if (gap == 0) return;
  const int dim = plan.container.dim();
  double solids = 0;
  for (const double diameter : plan.diameters) solids += grain_volume(diameter + gap, dim);
  const double fraction = solids / plan.container.volume();
  const double typical_jamming = dim == 3 ? 0.64 : 0.84;
  if (fraction > 1) give_up(plan, std::pow(typical_jamming / fraction, 1.0 / dim));
}

}  // namespace

Packing make_free(const Workshop& shop, const Plan& plan) {
  check_room_for_gaps(plan, shop.job.gap);
  Phase phase(shop.course, "free");
  for (int& start = phase.keep("start", 0);; ++start) {
    Attempt attempt(shop, plan, start);
    const Separation separation = attempt.separation();
    if (phase.due("separate") && separation.separate(attempt.bed())) return attempt.packing();
    if (start + 1 >= most_starts(plan.diameters.size()) && phase.due("give_up")) {
      give_up(plan, separation.fitting_size_factor(attempt.bed()));
    }
    attempt.stop_clock();
  }
}

}  // namespace grainpack
