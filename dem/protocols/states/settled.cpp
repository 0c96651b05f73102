// Elastic grains at rest under their own weight. They fall under a strong gravity, which then eases
// down to the real one.
#include <fmt/core.h>

#include <numbers>

#include "dem/protocols/advice.hpp"
#include "dem/protocols/protocol.hpp"
#include "dem/system/drop.hpp"

namespace grainpack {
namespace {

struct SettlingTuning {
  /// Grains fall at first under a gravity that strains them this much, or under the real one.
  static constexpr double falling_strain = 5e-3;
  /// At half the bed's depth. The floor's grains then overlap by about 8%.
  static constexpr double most_strain = 0.05;
  /// Fine grains are made heavier, to keep up, as long as that adds only a tenth to the bed's
  /// weight.
  static constexpr double most_weight_factor = 1.1;
  /// The bed has landed once a round of so many steps lowers its mean height by under this share.
  static constexpr int shaking_steps = 20;
  static constexpr double least_sinking = 1e-3;
  /// These bound the time for a bed in which some grain is always on its way down.
  static constexpr int most_sinking_rounds = 200;
  static constexpr int most_trickling_rounds = 40;
  /// A heap of fines grows by about one layer in a round of drops.
  static constexpr int most_drop_rounds = 1000;
  /// The times that grains are dropped at the end. In between, the bed gets a short run with little
  /// momentum, or is balanced anew if the drops raised its unbalanced force by this factor.
  static constexpr int most_passes = 4;
  static constexpr double calming_sweeps = 600;
  static constexpr double calming_horizon = 50;
  static constexpr double upset = 1.5;
  /// The tries at a count that reaches the fill height.
  static constexpr int most_starts = 6;
  /// Three beds that do not come to rest are more than bad luck.
  static constexpr int most_failures = 3;
};
using Settling = SettlingTuning;

/// A grain's weight over its radius cubed, over Hertz's factor. Per unit of length.
double relative_weight(const Job& job) {
  const Material& material = job.material;
  return 4 * std::numbers::pi / 3 * material.density * material.gravity * job.unit.metres() /
         hertz_factor(material);
}

/// At half the depth of a bed that is so high. The pressure in frictionless grains is hydrostatic.
double strain_under(const Job& job, double height) {
  return std::pow(relative_weight(job) * height / 8, 2.0 / 3);
}

/// The radius whose pace the smaller grains keep.
double pace_radius(const InitialSample& sample) {
  const auto weight = [&](double pace) {
    double sum = 0;
    for (const double d : sample.diameters) sum += d * std::max(d, pace) * std::max(d, pace);
    return sum;
  };
  const double most_weight = Settling::most_weight_factor * weight(0);
  double pace = std::ranges::max(sample.diameters);
  while (weight(pace) > most_weight) pace *= 0.8;
  return pace / 2;
}

double starting_height(const InitialSample& sample) {
  return sample.container.filled_bounds().extent()[sample.container.up];
}

double true_strain(PackingTrial& trial) {
  return strain_under(trial.job, starting_height(trial.sample));
}

Vec3 gravity_for(PackingTrial& trial, double strain) {
  const double weight = 8 * std::pow(strain, 1.5) / starting_height(trial.sample);
  return -weight * trial.system().contacts().weight_per_radius *
         unit_vector(trial.sample.container.up);
}

void follow_strain(PackingTrial& trial) {
  trial.relaxation().loading().gravity = gravity_for(trial, trial.relaxation().strain());
}

void let_go(PackingTrial& trial) {
  trial.open_top();
  const double strain = std::max(Settling::falling_strain, true_strain(trial));
  trial.apply_load({.law = LawKind::hertz,
                    .strain = strain,
                    .gravity = gravity_for(trial, strain),
                    .pace_radius = pace_radius(trial.sample)});
}

struct Sink {
  int round = 0;
  /// The cost is the weight times the mean height.
  double cost_before = 0;

  bool advance(PackingTrial& trial) {
    const double cost = trial.relaxation().balance().cost;
    const bool landed = round > 1 && cost_before - cost < Settling::least_sinking * cost;
    if (landed || round++ >= Settling::most_sinking_rounds) return false;
    cost_before = cost;
    trial.relaxation().shake(Settling::shaking_steps);
    return true;
  }

  void exchange(const Archive& archive) {
    archive("stage.round", round);
    archive("stage.cost_before", cost_before);
  }
};

/// Fine grains go on trickling through the voids.
struct Trickle {
  int round = 0;

  bool advance(PackingTrial& trial) {
    const bool falling = trial.relaxation().balance().falling > trial.system().count() / 1000;
    if (round++ >= Settling::most_trickling_rounds || !falling) return false;
    trial.relaxation().shake(Settling::shaking_steps);
    return true;
  }
  void exchange(const Archive& archive) { archive("stage.round", round); }
};

/// Under the real gravity, a light grain would need thousands of sweeps to cross a void.
struct DropLooseGrains {
  int round = 0;
  Index unsupported = 0;

  bool advance(PackingTrial& trial) {
    if (round == 0) trial.system().build_list();
    const Drops drops = drop_loose_grains(trial.system(), trial.relaxation().loading().gravity);
    unsupported = drops.unsupported;
    trial.report(0);
    if (drops.moved > 0 && ++round < Settling::most_drop_rounds) return true;
    trial.relaxation().evaluate_forces();
    return false;
  }
  void exchange(const Archive& archive) { archive("stage.drop_round", round); }
};

/// Starts afresh while starts are left, as a small bed may just have been unlucky.
bool try_another_start(PackingTrial& trial) {
  if (trial.context.start + 1 < trial.context.most_starts) trial.start_afresh();
  return trial.ended();
}

/// For a container that these grains overfill. `share` of them seem to fit.
[[noreturn]] void refuse_count(const PackingTrial& trial, const std::string& cause, double share) {
  const double asked = solid_volume(trial.sample.diameters, trial.sample.container.dim()) /
                       trial.job.container.volume();
  throw Remediable(cause, advise_less({asked, share * asked, asked}));
}

/// Under its own weight alone, a bed's stress gives it about the strain that was estimated.
bool presses_against_top(PackingTrial& trial) {
  const Container& start = trial.sample.container;
  const Balance& balance = trial.relaxation().balance();
  return !start.is_flat_across(start.up) &&
         start.volume() > 0.8 * filled_to(start, std::nullopt).volume() &&
         balance.virial > 8 * balance.unit_virial * std::pow(true_strain(trial), 1.5);
}

/// Unless this passes, it ends the trial or throws.
bool check_rest(PackingTrial& trial) {
  const Relaxation& fall = trial.relaxation();
  const bool presses = presses_against_top(trial);
  if (!presses && fall.is_balanced(equilibrium_tolerance)) return true;
  if (++trial.context.failures < Settling::most_failures && try_another_start(trial)) return false;
  if (!presses) {
    throw Unreachable(fmt::format(
        "no settled bed was reached: the unbalanced force stays at {:.2g} of the contact force, "
        "not under {:g}",
        fall.unbalanced(), equilibrium_tolerance));
  }
  const std::string cause =
      "no settled bed was reached: the grains press against the container's top";
  if (trial.job.count) refuse_count(trial, cause, 0.97);
  throw Unreachable(cause + "; give a lower --fill-height");
}

double height_of(const Packing& packing) {
  const int up = packing.container.up;
  double top = -INFINITY;
  for (const Grain& grain : packing.grains) top = std::max(top, grain.position[up] + grain.radius);
  return top - packing.container.bounds.low[up];
}

/// Ends the trial with the bed, or with a count that should reach the fill height.
void check_height(PackingTrial& trial) {
  const Job& job = trial.job;
  InitialSample& sample = trial.context.sample;
  const double largest = std::ranges::max(sample.diameters);
  const int up = sample.container.up;
  Packing packing = trial.packing();
  const double height = height_of(packing);
  Container& container = packing.container;
  if (job.fit == Fit::last_length) {
    // Room for the top grains to stir, so that a deck's ceiling does not touch them.
    container.bounds.high[up] = container.bounds.low[up] + height + largest;
  }
  const double room = container.bounds.extent()[up];
  const double wanted = job.container.fill_height.value_or(height);
  const bool fits = height <= room || !container.is_flat_across(up);
  if (fits && std::abs(height - wanted) <= std::max(largest, 0.01 * wanted)) {
    container = filled_to(container, std::min(height, room));
    trial.result = std::move(packing);
    return;
  }
  const std::string outcome = fmt::format("{} grains settle {:.4g} {} high",
                                          sample.diameters.size(), height, job.unit.name);
  if (job.count) {
    // Luck decides whether a few grains lie on top of the others.
    if (height < room + largest && try_another_start(trial)) return;
    refuse_count(trial, fmt::format("{}, and the container has only {:.4g}", outcome, room),
                 room / height);
  }
  if (trial.context.start + 1 >= std::max(Settling::most_starts, trial.context.most_starts)) {
    throw Unreachable(
        fmt::format("{}, and --fill-height is {:.4g}; give --count instead", outcome, wanted));
  }
  // The aim is a little low, as the highest grain stands out by chance.
  const double aim = std::max(wanted - largest / 3, wanted / 2);
  const Container tall = open_topped(job.container, largest);
  trial.start_afresh();
  refill(sample, job.sizes,
         sample.solid_fraction * filled_to(tall, aim).volume() / filled_to(tall, height).volume());
}

/// Balancing the forces shakes some loose grains off their seats, so the drops come last.
struct ComeToRest {
  Equilibrate equilibrate;
  DropLooseGrains drop;
  int pass = 0;
  /// Before the drops. Negative until the forces are balanced.
  double unbalanced = -1;

  bool advance(PackingTrial& trial) {
    if (unbalanced < 0) {
      if (equilibrate.advance(trial)) return true;
      unbalanced = trial.relaxation().unbalanced();
    }
    if (drop.advance(trial)) return true;
    const double allowed = std::clamp(Settling::upset * unbalanced, equilibrium_tolerance / 10,
                                      std::max(unbalanced, equilibrium_tolerance));
    if (trial.relaxation().unbalanced() > allowed && pass + 1 < Settling::most_passes) {
      *this = {.pass = pass + 1};
      return true;
    }
    if (drop.round > 0 && pass + 1 < Settling::most_passes) {
      // The grains that were landed on have yet to take up the weight.
      trial.relaxation().run(Settling::calming_sweeps, Settling::calming_horizon);
      drop = {};
      ++pass;
      return true;
    }
    trial.context.run.unbalanced_force_ratio = trial.relaxation().unbalanced();
    if (check_rest(trial)) check_height(trial);
    if (trial.result && drop.unsupported > 0) {
      trial.context.feedback.warn(fmt::format(
          "{} loose grains have not come to rest; they bear no load", drop.unsupported));
    }
    return false;
  }

  void exchange(const Archive& archive) {
    equilibrate.exchange(archive);
    drop.exchange(archive);
    archive("stage.pass", pass);
    archive("stage.unbalanced", unbalanced);
  }
};

Protocol settled_protocol(const RunContext& context) {
  const Job& job = context.job;
  const double height = starting_height(context.sample);
  require(
      !(strain_under(job, height) > Settling::most_strain),
      fmt::format(
          "a bed {:.3g} {} deep would crush grains of --young {:g} beyond Hertz's law; check the "
          "units and the material",
          height, job.unit.name, job.material.young));
  const auto true_weights = [](PackingTrial& trial) {
    trial.relaxation().loading().pace_radius = 0;
  };
  return {{{"place", PlaceAtRandom{}},
           {"loosen", Loosen{}},
           {"let go", Once{let_go}},
           {"sink", Sink{}},
           {"trickle", Trickle{}},
           {"ease", Ease{.choose_target = true_strain, .patience = 2}},
           {"last falls", DropLooseGrains{}},
           {"true weights", Once{true_weights}},
           {"equilibrate", ComeToRest{}}},
          {.adjust = follow_strain}};
}

void check_settled(const Job& job) {
  const Container& container = job.container;
  require(job.fit != Fit::all_lengths && !container.bounds.periodic[container.up],
          fmt::format("--state settled needs a floor: give a container with walls across {}, such "
                      "as --cylinder D,auto",
                      "xyz"[container.up]));
  require(job.fit == Fit::none || container.up == container.dim() - 1,
          "with --state settled, the auto length must be the one that points up");
  require(job.count.has_value() != container.fill_height.has_value(),
          "--state settled needs either --count or --fill-height");
  require(job.material.gravity > 0, "--state settled needs a --gravity above 0");
}

}  // namespace

StateRecipe settled_recipe() { return {settled_protocol, check_settled}; }

}  // namespace grainpack
