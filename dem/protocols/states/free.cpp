// Grains at a given solid fraction, apart from each other and from the walls.
#include <fmt/core.h>

#include "dem/protocols/protocol.hpp"

namespace grainpack {
namespace {

struct FreeTuning {
  /// A pocket that is still crowded after so many reliefs is too small.
  static constexpr int most_relocations = 12;
  /// The strain of a hard-pressed bed is a poor guide to its jamming. So it is let out by this
  /// share of its strain, with a few iterations in between, until little is left.
  static constexpr double let_out_share = 0.7;
  static constexpr Index let_out_iterations = 8;
  static constexpr int most_let_outs = 6;
  static constexpr double small_strain = 0.005;
};

[[noreturn]] void give_up(const InitialSample& sample, double size_factor) {
  const double jammed = sample.solid_fraction * std::pow(size_factor, sample.container.dim());
  // The last hundredths before jamming take a hundred times the work.
  const double within_reach = 0.96 * jammed;
  throw Unreachable(fmt::format(
      "solid fraction {:.4g} cannot be reached: these grains jam in this container at about "
      "{:.2g}; ask for {:.2g} or less (porosity {:.2f} or more), or for --state jammed or dense",
      sample.solid_fraction, jammed, within_reach, 1 - within_reach));
}

/// Grains that, with their gaps, have more volume than the container would swamp the pair list.
void check_room_for_gaps(const InitialSample& sample, double gap) {
  if (gap == 0) return;
  const int dim = sample.container.dim();
  double solids = 0;
  for (const double diameter : sample.diameters) solids += grain_volume(diameter + gap, dim);
  const double fraction = solids / sample.container.volume();
  const double typical_jamming = dim == 3 ? 0.64 : 0.84;
  if (fraction > 1) give_up(sample, std::pow(typical_jamming / fraction, 1.0 / dim));
}

/// Ends the trial, unless the last start has jammed.
struct Separate {
  bool begun = false;
  int relocations = 0;

  bool advance(PackingTrial& trial) {
    ParticleSystem& system = trial.system();
    if (!std::exchange(begun, true)) {
      trial.start_separation();
    } else if (const Index overlaps = trial.separation().overlaps().violations; overlaps == 0) {
      trial.result = trial.packing();
      return false;
    } else if (trial.separation().strain() < 2 * system.inflation() &&
               system.inflation() > SeparationTuning::least_inflation) {
      // Near jamming, the inflation itself may be what does not fit.
      system.set_inflation(system.inflation() / 4);
    } else if (overlaps < system.count() / 2 && relocations++ < FreeTuning::most_relocations) {
      // A jammed bed has more overlaps than grains. This is a crowded pocket, or a grain in a trap.
      trial.stop_minimizing();
      system.relocate_stuck_grains();
      trial.start_separation();
    } else {
      if (trial.context.start + 1 < trial.context.most_starts) trial.start_afresh();
      return false;
    }
    trial.separation().descend();
    return true;
  }

  void exchange(const Archive& archive) {
    archive("stage.begun", begun);
    archive("stage.relocations", relocations);
  }
};

/// Shrinks the grains until they would fit, to say what can be reached.
struct EstimateJamming {
  int round = 0;

  bool advance(PackingTrial& trial) {
    ParticleSystem& system = trial.system();
    const double strain = trial.separation().strain();
    if (round >= FreeTuning::most_let_outs || !(strain > FreeTuning::small_strain)) {
      give_up(trial.sample, std::clamp(1 + system.inflation() - strain, 0.0, 1.0));
    }
    if (round++ == 0) trial.start_separation();
    system.set_inflation(system.inflation() - FreeTuning::let_out_share * strain);
    trial.separation().descend(FreeTuning::let_out_iterations);
    return true;
  }

  void exchange(const Archive& archive) { archive("stage.round", round); }
};

Protocol free_protocol(const RunContext& context) {
  check_room_for_gaps(context.sample, context.job.gap);
  return {{{"place", PlaceAtRandom{}}, {"separate", Separate{}}, {"give up", EstimateJamming{}}}};
}

void check_free(const Job& job) {
  require(job.solid_fraction || (job.count && job.fit == Fit::none),
          "give --solid-fraction, --porosity or --void-ratio, or both --count and a "
          "container of fixed size");
}

}  // namespace

StateRecipe free_recipe() { return {free_protocol, check_free}; }

}  // namespace grainpack
