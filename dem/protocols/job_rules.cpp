#include "dem/protocols/job_rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dem/protocols/protocol.hpp"

namespace grainpack {
namespace {

void check_options(const Job& job, State state) {
  const auto only = [&](bool given, bool StateTraits::*trait, const char* option,
                        const char* remedy = "") {
    if (!given || traits(state).*trait) return;
    std::vector<std::string_view> fitting;
    for (std::size_t k = 0; k < state_names.size(); ++k) {
      if (state_traits[k].*trait) fitting.push_back(state_names[k]);
    }
    throw InputError(fmt::format("{} goes with --state {}{}{} only, and this job's state is {}{}",
                                 option, fmt::join(fitting.begin(), fitting.end() - 1, ", "),
                                 fitting.size() > 1 ? " or " : "", fitting.back(), name(state),
                                 remedy));
  };
  only(job.solid_fraction.has_value(), &StateTraits::takes_fraction,
       "a solid fraction, porosity or void ratio");
  only(job.gap != 0, &StateTraits::takes_fraction, "--gap", "; give a solid fraction");
  only(job.stress.has_value(), &StateTraits::takes_stress, "--stress");
  only(job.allow_scale, &StateTraits::is_compressed, "--allow-scale", "; name one of those");
  only(job.solver == Solver::dense, &StateTraits::has_dense_solver, "--solver dense");
}

}  // namespace

void check_state(const Job& job) {
  const State state = state_of(job);
  check_options(job, state);
  require(job.count || job.fit == Fit::none || traits(state).adds_grains,
          "give --count, or a container of fixed size such as --box X,Y,Z");
  require(!traits(state).is_compressed || !job.count || job.fit != Fit::none || job.allow_scale,
          fmt::format("a count and a container of fixed size leave a {} bed nothing to adjust; "
                      "leave out the count, make the last length auto, or let the sizes follow "
                      "with --allow-scale",
                      name(state)));
  recipe_of(state).check(job);
}

std::optional<double> starting_fraction(const Job& job) {
  const State state = state_of(job);
  if (traits(state).takes_fraction) return job.solid_fraction;

  // Rough fits to jammed beds. A miss costs only time.
  const SizeDistribution& sizes = job.sizes;
  const int dim = job.container.dim();
  const double spread =
      std::log(sizes.quantile(0.84, Basis::mass) / sizes.quantile(0.16, Basis::mass)) / 2;
  double fraction = dim == 3 ? 0.637 : 0.84;
  fraction += (1 - fraction) * (dim == 3 ? 0.5 : 0.3) * (1 - std::exp(-1.4 * spread * spread));
  fraction += recipe_of(state).extra_fraction(spread);
  if (job.fit != Fit::none || !job.diameters.empty()) return fraction;

  const Domain box = job.container.filled_bounds();
  double walls = 0;
  for (int axis = 0; axis < dim; ++axis) walls += box.periodic[axis] ? 0 : 2 / box.extent()[axis];
  const double loss = (dim == 3 ? 0.14 : 0.1) * sizes.quantile(0.3, Basis::mass) * walls;
  return fraction * (1 - std::min(loss, 0.25));
}

}  // namespace grainpack
