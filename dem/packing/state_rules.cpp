#include "dem/packing/state_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dem/model/errors.hpp"

namespace grainpack {
namespace {

/// Hertz's law holds for small overlaps. This stress, over Young's modulus, gives about 8%.
constexpr double most_relative_stress = 0.01;
/// Below this, overlaps of about 1e-6 are too slight to be balanced.
constexpr double least_relative_stress = 1e-9;

void require(bool holds, const std::string& message) {
  if (!holds) throw InputError(message);
}

bool is_rigid(State state) {
  return state == State::jammed || state == State::dense || state == State::stressed;
}

void check_options(const Job& job, State state) {
  const auto only = [&](bool given, bool fits, const char* option, const char* states) {
    require(!given || fits, fmt::format("{} goes with --state {} only, and this job's state is {}",
                                        option, states, name(state)));
  };
  only(job.solid_fraction.has_value(), state == State::free,
       "a solid fraction, porosity or void ratio", "free");
  require(
      job.gap == 0 || state == State::free,
      fmt::format(
          "--gap goes with --state free only, and this job's state is {}; give a solid fraction",
          name(state)));
  only(job.stress.has_value(), state == State::stressed, "--stress", "stressed");
  require(!job.allow_scale || is_rigid(state),
          fmt::format("--allow-scale goes with --state jammed, dense or stressed, and this job's "
                      "state is {}; name one of those",
                      name(state)));
  only(job.solver == Solver::dense, traits(state).has_dense_solver, "--solver dense",
       "free or filled");
}

void check_stress(const Job& job) {
  require(job.stress.has_value(), "--state stressed needs --stress, the mean normal stress");
  // In 2D, the stress acts on a layer about as thick as the grains.
  const double diameter = job.diameters.empty() ? job.sizes.quantile(0.5, Basis::mass)
                                                : std::ranges::max(job.diameters);
  const double thickness = job.container.dim() == 2 ? diameter * job.unit.metres() : 1;
  const double scale = job.material.young * thickness;
  require(
      least_relative_stress * scale <= *job.stress && *job.stress <= most_relative_stress * scale,
      fmt::format("--stress {:g}: with --young {:g} it must lie between {:.3g} and {:.3g} {}, "
                  "where overlaps reach 8% and Hertz's law ends",
                  *job.stress, job.material.young, least_relative_stress * scale,
                  most_relative_stress * scale, job.container.dim() == 2 ? "N/m" : "Pa"));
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

void check_filled(const Job& job) {
  require(job.fit == Fit::none, "--state filled needs a container of fixed size");
  require(!job.count,
          "--state filled adds grains as it needs them, so it takes no --count or --diameters");
  require(job.sizes.largest() >= 1.1 * job.sizes.smallest(),
          "--state filled needs a range of sizes to choose from, such as --sizes uniform:1,10");
}

}  // namespace

void check_state(const Job& job) {
  const State state = state_of(job);
  check_options(job, state);
  if (state == State::filled) return check_filled(job);
  require(job.count || job.fit == Fit::none,
          "give --count, or a container of fixed size such as --box X,Y,Z");
  if (state == State::settled) return check_settled(job);
  const bool implied = job.count && job.fit == Fit::none;
  if (state == State::free) {
    return require(job.solid_fraction || implied,
                   "give --solid-fraction, --porosity or --void-ratio, or both --count and a "
                   "container of fixed size");
  }
  require(!implied || job.allow_scale,
          fmt::format("a count and a container of fixed size leave a {} bed nothing to adjust; "
                      "leave out the count, make the last length auto, or let the sizes follow "
                      "with --allow-scale",
                      name(state)));
  if (state == State::stressed) check_stress(job);
}

std::optional<double> starting_fraction(const Job& job) {
  const State state = state_of(job);
  if (state == State::free) return job.solid_fraction;

  // Rough fits to jammed beds. A miss costs only time.
  const SizeDistribution& sizes = job.sizes;
  const int dim = job.container.dim();
  const double spread =
      std::log(sizes.quantile(0.84, Basis::mass) / sizes.quantile(0.16, Basis::mass)) / 2;
  double fraction = dim == 3 ? 0.637 : 0.84;
  fraction += (1 - fraction) * (dim == 3 ? 0.5 : 0.3) * (1 - std::exp(-1.4 * spread * spread));
  if (state == State::dense) fraction += 0.004 + 0.04 * std::min(spread / 0.2, 1.0);
  // Loose enough for the first grains to come apart without shrinking.
  if (state == State::filled) fraction -= 0.05;
  if (job.fit != Fit::none || !job.diameters.empty()) return fraction;

  const Domain box = job.container.filled_bounds();
  double walls = 0;
  for (int axis = 0; axis < dim; ++axis) walls += box.periodic[axis] ? 0 : 2 / box.extent()[axis];
  const double loss = (dim == 3 ? 0.14 : 0.1) * sizes.quantile(0.3, Basis::mass) * walls;
  return fraction * (1 - std::min(loss, 0.25));
}

}  // namespace grainpack
