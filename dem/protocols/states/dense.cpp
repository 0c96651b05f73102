// A jammed bed whose grains have traded sizes, so that each sits where its size fits best. Radii
// are unknowns for a while, as in Hagh, Nagel, Liu, Manning and Corwin (2022). Here each is held by
// a spring to the size of its present rank, so that the bed ends with its own sizes.
#include "dem/protocols/compression.hpp"

namespace grainpack {
namespace {

struct TradingTuning {
  static constexpr int steps = 600;
  /// Ranks change only between steps, so the steps are short, and momentum spans many.
  static constexpr lm::SweepSchedule schedule{10, 2000};
  /// The load falls a little on the way.
  static constexpr double first_strain = 5e-3;
  static constexpr double last_strain = 1e-3;
  /// The share of its radius by which a spring gives under that load: at first enough to change
  /// places with any neighbour, and at last no more than an overlap.
  static constexpr double first_give = 0.4;
  static constexpr double last_give = 2e-3;
};

struct TradeSizes {
  int step = 0;
  double first_factor = 0;
  std::ranges::min_max_result<double> diameters{};

  bool advance(PackingTrial& trial) {
    ParticleSystem& system = trial.system();
    if (diameters.max == 0) diameters = std::ranges::minmax(trial.sample.diameters);
    if (step == 0) {
      if (diameters.min == diameters.max) return false;
      first_factor = system.common_size_factor();
      trial.apply_load({.most_radius = diameters.max});
    }
    if (step < TradingTuning::steps) {
      trade(trial, step++ / (TradingTuning::steps - 1.0));
      return true;
    }
    trial.stop_minimizing();
    system.take_ranked_sizes(trial.job.fit == Fit::last_length ? first_factor
                                                               : system.common_size_factor());
    trial.apply_load({.strain = TradingTuning::last_strain});
    return false;
  }

  void trade(PackingTrial& trial, double done) const {
    using Tuning = TradingTuning;
    ParticleSystem& system = trial.system();
    const double strain =
        Tuning::first_strain * std::pow(Tuning::last_strain / Tuning::first_strain, done);
    const double give = Tuning::first_give * std::pow(Tuning::last_give / Tuning::first_give, done);
    double factor = system.common_size_factor();
    if (trial.job.fit == Fit::last_length) {
      Scaling back{first_factor / factor};
      back.stretch[system.dim() - 1] = std::pow(back.size, system.dim());
      system.scale(back);
      factor = first_factor;
    }
    Loading& loading = trial.relaxation().loading();
    const double half = trial.sample.start_scale / 2;
    // Wide of the springs' give, so that these limits only bound the ranking's keys.
    loading.least_radius = 0.5 * factor * half * diameters.min;
    loading.most_radius = 1.5 * factor * half * diameters.max;
    system.rank_by_size(loading.least_radius, loading.most_radius);
    loading.size_stiffness = 4 * system.dim() * strain / give;
    // The springs carry the load: their common factor is what minimises the cost under it.
    loading.size_target = factor * (1 + give);
    trial.relaxation().evaluate_forces();
    trial.relaxation().minimize_once(Tuning::schedule);
    trial.report(0.1 + 0.5 * done);
  }

  void exchange(const Archive& archive) {
    archive("stage.step", step);
    archive("stage.first_factor", first_factor);
  }
};

Protocol dense_protocol(const RunContext& context) {
  return {{{"place", PlaceAtRandom{}},
           {"loosen", Loosen{}},
           {"compress", Compress{}},
           {"trade", TradeSizes{}},
           {"firm", Ease{firm_strain}},
           {"count", Once{correct_count}},
           {"unload", Unload{}},
           {"open", Once{open_contacts}}},
          stress_controller(context.job.fit == Fit::last_length)};
}

}  // namespace

StateRecipe dense_recipe() {
  // A rough fit to what trading gains.
  return {.protocol = dense_protocol, .extra_fraction = [](double spread) {
            return 0.004 + 0.04 * std::min(spread / 0.2, 1.0);
          }};
}

}  // namespace grainpack
