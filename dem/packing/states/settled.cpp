#include <fmt/core.h>

#include <numbers>

#include "dem/model/errors.hpp"
#include "dem/packing/loaded/relaxation.hpp"
#include "dem/packing/state_rules.hpp"
#include "dem/packing/states/states.hpp"

namespace grainpack {
namespace {

/// Grains fall at first under a gravity that strains them this much, or under the real one.
constexpr double falling_strain = 5e-3;
/// At half the bed's depth. The floor's grains then overlap by about 8%.
constexpr double most_settled_strain = 0.05;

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

/// The largest for which the added weight is at most a tenth of the bed's.
double pace_radius(const Plan& plan) {
  const auto weight = [&](double pace) {
    double sum = 0;
    for (const double d : plan.diameters) sum += d * std::max(d, pace) * std::max(d, pace);
    return sum;
  };
  const double most_weight = 1.1 * weight(0);
  double pace = std::ranges::max(plan.diameters);
  while (weight(pace) > most_weight) pace *= 0.8;
  return pace / 2;
}

/// Lets the grains fall under a gravity that eases down to the real one.
class Fall final : public Relaxation {
 public:
  Fall(Attempt& attempt, double height)
      : Relaxation(attempt, sparse_loaded_model(attempt.bed(), first_loading(attempt, height))),
        height_(height) {}

  /// Shakes until the bed has stopped sinking.
  void land() {
    Phase phase(attempt().course(), "land");
    for (int& round = phase.keep("round", 0); phase.due("sink") && phase.goes_on(round < 200);
         ++round) {
      const double before = phase.keep("cost_before", balance().cost);
      shake(20);
      // The cost is the weight times the mean height, which then sinks by under a thousandth.
      if (round > 0 && before - balance().cost < 1e-3 * balance().cost) break;
    }
    // Fine grains go on trickling through the voids.
    for (int& round = phase.keep("round", 0);
         phase.due("trickle") && phase.goes_on(round < 40 && still_falling()); ++round) {
      shake(20);
    }
  }

  /// Lets the last loose grains land, and gives the fine ones their true weight.
  void finish_falling() {
    Phase phase(attempt().course(), "last_falls");
    for (int& round = phase.keep("round", 0); phase.goes_on(round < 12 && still_falling());
         ++round) {
      run(3000, 300);
    }
    loading().pace_radius = 0;
  }

  bool still_falling() const { return balance().falling > attempt().bed().count() / 1000; }

 private:
  static Vec3 gravity(Attempt& attempt, double height, double strain) {
    const double weight = 8 * std::pow(strain, 1.5) / height;
    return -weight * attempt.bed().residuals().weight_per_radius *
           unit_vector(attempt.plan().container.up);
  }

  static Loading first_loading(Attempt& attempt, double height) {
    const double strain = std::max(falling_strain, strain_under(attempt.shop().job, height));
    return {.hertz = true,
            .strain = strain,
            .gravity = gravity(attempt, height, strain),
            .pace_radius = pace_radius(attempt.plan())};
  }

  void adjust() override { loading().gravity = gravity(attempt(), height_, strain()); }

  double height_;
};

/// Without a fill height, and with a flat top well out of the way.
Container open_topped(Container container, double headroom) {
  container = filled_to(container, std::nullopt);
  const int up = container.up;
  if (!container.kind->faceted && up >= container.round_axes()) {
    container.bounds.high[up] += container.bounds.extent()[up] + headroom;
  }
  return container;
}

bool may_touch_top(const Container& start) {
  const bool closed = start.kind->faceted || start.up < start.round_axes();
  return closed && start.volume() > 0.8 * filled_to(start, std::nullopt).volume();
}

double height_of(const Packing& packing) {
  const int up = packing.container.up;
  double top = -INFINITY;
  for (const Grain& grain : packing.grains) top = std::max(top, grain.position[up] + grain.radius);
  return top - packing.container.bounds.low[up];
}

Packing settle(const Workshop& shop, const Plan& plan, int start) {
  Phase phase(shop.course, "settle");
  const double height = plan.container.filled_bounds().extent()[plan.container.up];
  const double strain = strain_under(shop.job, height);
  if (strain > most_settled_strain) {
    throw InputError(fmt::format(
        "a bed {:.3g} {} deep would crush grains of --young {:g} beyond Hertz's law; check the "
        "units and the material",
        height, shop.job.unit.name, shop.job.material.young));
  }
  const Container open = open_topped(plan.container, 10 * std::ranges::max(plan.diameters));
  const bool loosens = phase.due("loosen");
  Attempt attempt(shop, plan, start, loosens ? nullptr : &open);
  if (loosens) {
    attempt.separation().loosen(attempt.bed());
    attempt.bed().move_into(open);
  }
  Fall fall(attempt, height);
  if (phase.due("land")) fall.land();
  if (phase.due("ease")) fall.ease_to(strain, 2);
  if (phase.due("last_falls")) fall.finish_falling();
  if (phase.due("rest") && !fall.come_to_equilibrium()) {
    throw Unreachable(fmt::format(
        "no settled bed was reached: the unbalanced force stays at {:.2g} of the contact force, "
        "not under {:g}; try another --seed",
        fall.unbalanced(), equilibrium_tolerance));
  }
  // Under its own weight alone, a bed's stress gives it about the strain that was estimated.
  if (may_touch_top(plan.container) &&
      fall.balance().virial > 8 * fall.balance().unit_virial * std::pow(strain, 1.5)) {
    throw Unreachable(
        "no settled bed was reached: the grains press against the container's top; "
        "use fewer, or --state stressed");
  }
  if (fall.still_falling()) {
    shop.feedback.warn(
        fmt::format("{} loose grains are still falling through the voids; they bear no load",
                    fall.balance().falling));
  }
  shop.run.unbalanced_force_ratio = fall.unbalanced();
  return attempt.packing();
}

}  // namespace

Packing make_settled(const Workshop& shop, Plan plan) {
  const Job& job = shop.job;
  const int up = plan.container.up;
  constexpr int most_tries = 6;
  Phase phase(shop.course, "settled");
  const double largest = phase.keep("largest", std::ranges::max(plan.diameters));
  for (int& start = phase.keep("start", 0);; ++start) {
    Packing packing = settle(shop, plan, start);
    const double height = height_of(packing);
    Container& container = packing.container;
    if (job.fit == Fit::last_length) {
      // Room for the top grains to stir, so that a deck's ceiling does not touch them.
      container.bounds.high[up] = container.bounds.low[up] + height + largest;
    }
    const double room = container.bounds.extent()[up];
    const double wanted = job.container.fill_height.value_or(height);
    const bool fits = height <= room || container.kind->faceted || up < container.round_axes();
    if (fits && std::abs(height - wanted) <= std::max(largest, 0.01 * wanted)) {
      container = filled_to(container, std::min(height, room));
      return packing;
    }
    if (job.count || start + 1 >= most_tries) {
      throw Unreachable(fmt::format(
          "{} grains settle {:.4g} {} high, and {} {:.4g}; {}", plan.diameters.size(), height,
          job.unit.name, job.count ? "the container has only" : "--fill-height is",
          job.count ? room : wanted,
          job.count ? "use fewer, or make the last length auto" : "give --count instead"));
    }
    // The aim is a little low, as the highest grain stands out by chance.
    const double aim = std::max(wanted - largest / 3, wanted / 2);
    const Container tall = open_topped(job.container, 10 * largest);
    refill(plan, job.sizes,
           plan.solid_fraction * filled_to(tall, aim).volume() / filled_to(tall, height).volume());
  }
}

}  // namespace grainpack
