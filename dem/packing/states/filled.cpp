#include <fmt/core.h>

#include <numeric>

#include "dem/model/errors.hpp"
#include "dem/packing/loaded/relaxation.hpp"
#include "dem/packing/loaded/voids.hpp"
#include "dem/packing/states/states.hpp"

namespace grainpack {
namespace {

/// The deepest overlap that the last step may take out of the radii. Closed gaps then reopen by
/// less than the usual contact gap of 1e-3.
constexpr double most_shrinking = 8e-4;
/// Of closed gaps while voids are filled, and when the radii are let go.
constexpr double filling_strain = 5e-3;
constexpr double closing_strain = 1e-3;
/// A void takes a grain if it has this share of the room, as its neighbours will give way.
constexpr double least_room_share = 0.78;
constexpr int most_filling_rounds = 6;

/// `reserve` is the share by which radii keep above the smallest.
Loading closing_gaps(const SizeDistribution& sizes, double strain, double reserve) {
  // The smallest grains must still be able to shrink apart.
  return {.strain = strain,
          .least_radius = sizes.smallest() / 2 * (1 + reserve) / (1 - 1.01 * most_shrinking),
          .most_radius = sizes.largest() / 2,
          .gap_reach = 0.1};
}

Relaxation gap_closer(Attempt& attempt, const Loading& loading) {
  lm::DenseAlgebra* algebra = attempt.shop().algebra;
  return {attempt, algebra != nullptr ? dense_loaded_model(attempt.bed(), loading, *algebra)
                                      : sparse_loaded_model(attempt.bed(), loading)};
}

/// From the largest voids to the smallest, so that no small grain takes a large one's place.
Index fill_all_voids(Attempt& attempt, const Loading& loading) {
  const double least_room = least_room_share * loading.least_radius;
  Phase phase(attempt.course(), "voids");
  Index& added = phase.keep<Index>("added", 0);
  for (double& most = phase.keep("radius", loading.most_radius); phase.goes_on(most > least_room);
       most /= 1.4) {
    const double least = most / 1.4 < 1.15 * least_room ? least_room : most / 1.4;
    // Neighbouring voids take turns, as the grains for them may overlap.
    for (int& turn = phase.keep("turn", 0); phase.goes_on(turn < 3); ++turn) {
      attempt.waypoint(nullptr);
      const Index more = fill_voids(attempt.bed(), {least, most, loading.least_radius});
      added += more;
      attempt.report(0);
      if (more <= added / 50) break;
    }
    if (least == least_room) break;
  }
  return added;
}

void fill_in_rounds(Attempt& attempt, const Loading& loading) {
  Phase phase(attempt.course(), "rounds");
  for (int& round = phase.keep("round", 0); phase.goes_on(round < most_filling_rounds); ++round) {
    if (phase.due("shake")) gap_closer(attempt, loading).shake(15);
    const Index added = phase.due("voids") ? fill_all_voids(attempt, loading) : 0;
    if (added <= attempt.bed().count() / 200) break;
  }
}

void fill(Attempt& attempt) {
  // Each free radius closes one more gap, and one that is pressed against its limit closes none.
  // So the smallest grains keep a reserve, which they are given at the end.
  const SizeDistribution& sizes = attempt.shop().job.sizes;
  const double reserve = std::min(0.25, (sizes.largest() / sizes.smallest() - 1) / 4);
  const Loading loading = closing_gaps(sizes, filling_strain, reserve);
  Phase phase(attempt.course(), "fill");
  if (phase.due("rounds")) fill_in_rounds(attempt, loading);
  Relaxation closer = gap_closer(attempt, loading);
  if (phase.due("shake")) closer.shake(15);
  if (phase.due("ease")) closer.ease_to(closing_strain);
}

void close_gaps(Attempt& attempt) {
  Relaxation closer =
      gap_closer(attempt, closing_gaps(attempt.shop().job.sizes, closing_strain, 0));
  Phase phase(attempt.course(), "close");
  if (phase.due("shake")) closer.shake(10);
  while (phase.goes_on(closer.balance().most_strain > most_shrinking)) {
    if (closer.strain() < 1e-8) {
      throw Unreachable(fmt::format(
          "no filled bed was reached: overlaps of {:.2g} of a diameter remain; lower the smallest "
          "size, or try another --seed",
          closer.balance().most_strain));
    }
    if (phase.due("ease")) closer.ease_to(closer.strain() / 2);
    if (phase.goes_on(closer.balance().most_strain < 2 * most_shrinking) && phase.due("rest")) {
      closer.come_to_rest(0, 1);
    }
    attempt.course().check_arrived();
  }
}

Packing grains_of(Attempt& attempt) {
  attempt.stop_clock();
  Packing packing{.container = attempt.container(),
                  .unit = attempt.shop().job.unit,
                  .grains = attempt.bed().to_host(),
                  .state = State::filled};
  packing.ids.resize(packing.grains.size());
  std::iota(packing.ids.begin(), packing.ids.end(), 1);
  return packing;
}

}  // namespace

Packing make_filled(const Workshop& shop, const Plan& plan) {
  const SizeDistribution& sizes = shop.job.sizes;
  shop.feedback.warn(fmt::format(
      "a filled bed takes any size from {:.4g} to {:.4g} {}; their distribution is an outcome",
      sizes.smallest(), sizes.largest(), shop.job.unit.name));
  Attempt attempt(shop, plan, 0);
  Phase phase(shop.course, "filled");
  if (phase.due("loosen")) attempt.separation().loosen(attempt.bed());
  if (phase.due("fill")) fill(attempt);
  if (phase.due("close")) close_gaps(attempt);
  shrink_apart(attempt.bed(), attempt.padding());
  return grains_of(attempt);
}

}  // namespace grainpack
