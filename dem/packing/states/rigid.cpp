#include <fmt/core.h>

#include "dem/model/errors.hpp"
#include "dem/packing/loaded/press.hpp"
#include "dem/packing/loaded/trade.hpp"
#include "dem/packing/states/states.hpp"

namespace grainpack {
namespace {

constexpr double soft_strain = 3e-2;
/// From here down, the bed's density changes by a few thousandths at most.
constexpr double firm_strain = 1e-3;
/// A bed is opened by its deepest overlap, and that by at most this much. All contacts that bore a
/// load then stay within the usual contact gap of 1e-3.
constexpr double most_opening = 6e-4;
constexpr double jammed_tolerance = 3e-3;
/// How far the sizes' factor may be from 1 in a fixed container, without --allow-scale.
constexpr double most_unasked_scale = 5e-3;

/// Why an attempt came to nothing.
struct Failure {
  std::string cause;
};

/// A few grains can swell without ever holding each other.
void check_width(Attempt& attempt) {
  const Domain& box = attempt.bed().region();
  const double largest = attempt.plan().start_scale * std::ranges::max(attempt.plan().diameters) *
                         common_size_factor(attempt.bed());
  for (int axis = 0; axis < box.dim; ++axis) {
    if (largest < (box.periodic[axis] ? 1 : 1.1) * box.extent()[axis]) continue;
    throw Failure{
        fmt::format("a grain spans the container along {}; use more grains", "xyz"[axis])};
  }
}

void check_held(const Press& press) {
  const double held = press.balance().held_solids / press.balance().solids;
  if (held > 0.25) return;
  throw Failure{fmt::format(
      "a few grains wedge between the walls, and {:.0f}% of the mass stays loose; use smaller "
      "grains or a wider container",
      100 * (1 - held))};
}

/// Takes a random start to a firm bed, of nearly its final density.
std::unique_ptr<Press> compress(Attempt& attempt) {
  const Job& job = attempt.shop().job;
  Phase phase(attempt.course(), "compress");
  if (phase.due("loosen")) {
    attempt.separation().loosen(attempt.bed());
    // Where sizes are fixed, they are pressed a little too large, to be opened to the true ones.
    if (job.fit == Fit::last_length && !job.stress) attempt.bed().scale(1 + most_opening);
  }
  auto press = std::make_unique<Press>(attempt, soft_strain);
  for (int& round = phase.keep("round", 0); phase.due("shake") && phase.goes_on(round < 8);
       ++round) {
    press->shake(10);
    check_width(attempt);
  }
  const auto [smallest, largest] = std::ranges::minmax(attempt.plan().diameters);
  if (state_of(job) == State::dense && smallest < largest && phase.due("trade")) {
    press.reset();
    press = std::make_unique<Press>(attempt, trade_sizes(attempt));
  }
  if (phase.due("ease")) {
    press->ease_to(job.stress ? std::max(firm_strain, press->final_strain()) : firm_strain);
  }
  return press;
}

[[noreturn]] void fail_to_balance(const Press& press, double tolerance) {
  throw Failure{
      fmt::format("the unbalanced force stays at {:.2g} of the contact force, not under {:g}; "
                  "grains that wedge in a narrow container do that",
                  press.unbalanced(), tolerance)};
}

/// Lowers the load until the deepest overlap is slight, and returns that.
double unload(Press& press, Course& course) {
  constexpr double least_strain = 1e-8;
  Phase phase(course, "unload");
  do {
    while (phase.due("ease") && phase.goes_on(press.balance().most_strain > 0.95 * most_opening)) {
      if (press.strain() < least_strain)
        throw Failure{"a grain stays wedged; the container may be too narrow for it"};
      press.ease_to(press.strain() *
                    std::max(0.5, 0.85 * most_opening / press.balance().most_strain));
    }
    if (phase.due("rest") && !press.come_to_rest(jammed_tolerance, 10)) {
      fail_to_balance(press, jammed_tolerance);
    }
  } while (press.balance().most_strain > 0.999 * most_opening);
  return press.balance().most_strain;
}

void reach_stress(Press& press, Course& course) {
  Phase phase(course, "stress");
  if (phase.due("ease")) press.ease_to(press.final_strain());
  press.hold_final_strain();
  if (phase.due("hold") && !press.come_to_equilibrium()) {
    fail_to_balance(press, equilibrium_tolerance);
  }
}

/// Brings the grains back to their true sizes, and the fitted cube with them.
void shrink_to_true_sizes(Packing& packing, const Plan& plan) {
  const double factor = 1 / std::exchange(packing.size_scale, 1);
  Domain& bounds = packing.container.bounds;
  bounds.high = factor * bounds.high;
  for (std::size_t i = 0; i < packing.grains.size(); ++i) {
    Grain& grain = packing.grains[i];
    grain = {bounds.wrap(factor * grain.position), plan.diameters[i] / 2};
  }
}

Packing finish(Attempt& attempt, Press& press) {
  const Job& job = attempt.shop().job;
  const Plan& plan = attempt.plan();
  double opening = 0;
  if (job.stress) {
    reach_stress(press, attempt.course());
  } else {
    // The radii were padded against rounding, and have since been scaled and scaled again.
    opening = unload(press, attempt.course()) + 1e-10;
  }
  check_width(attempt);
  check_held(press);
  attempt.shop().run.unbalanced_force_ratio = press.unbalanced();
  if (job.fit == Fit::last_length) return attempt.packing();
  Packing packing =
      attempt.packing(plan.start_scale * common_size_factor(attempt.bed()) * (1 - opening));
  if (job.fit == Fit::all_lengths) shrink_to_true_sizes(packing, plan);
  return packing;
}

}  // namespace

Packing make_rigid(const Workshop& shop, Plan plan) {
  const Job& job = shop.job;
  const int dim = plan.container.dim();
  const int starts = most_starts(plan.diameters.size()) + (job.count ? 0 : 4);
  // A bed that fails three times has more than bad luck.
  Phase phase(shop.course, "rigid");
  int& failures = phase.keep("failures", 0);
  std::string cause;
  for (int& start = phase.keep("start", 0); phase.goes_on(start < starts && failures < 3);
       ++start) {
    Attempt attempt(shop, plan, start);
    try {
      const auto press =
          phase.due("compress") ? compress(attempt) : std::make_unique<Press>(attempt, firm_strain);
      // Where the count follows from the container, the size factor tells how to correct it.
      const double opening =
          job.stress ? -std::max(firm_strain - press->final_strain(), 0.0) : -1.5 * firm_strain;
      double scale = common_size_factor(attempt.bed()) * (1 + opening);
      const bool settle_for_it = job.count || (job.allow_scale && start >= 2);
      if (phase.due("finish") &&
          phase.goes_on(settle_for_it || std::abs(scale - 1) < 0.9 * most_unasked_scale)) {
        Packing packing = finish(attempt, *press);
        scale = packing.size_scale;
        if (job.allow_scale || std::abs(scale - 1) <= most_unasked_scale) return packing;
      }
      cause = fmt::format(
          "{} grains fill this container only with their sizes times {:.4f}, and no count was "
          "found that keeps that within 0.5%; pass --allow-scale, or make the last length auto",
          plan.diameters.size(), scale);
      refill(plan, job.sizes, plan.solid_fraction * std::pow(scale, dim));
    } catch (const Failure& failure) {
      cause = failure.cause;
      ++failures;
    }
    attempt.stop_clock();
  }
  throw Unreachable(fmt::format("no {} bed was reached: {}", name(state_of(job)), cause));
}

}  // namespace grainpack
