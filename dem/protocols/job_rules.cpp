#include "dem/protocols/job_rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/protocols/initial_sample.hpp"
#include "dem/protocols/protocol.hpp"

namespace grainpack {
namespace {

void check_options(const Job& job, State state) {
  const auto only = [&](bool given, bool StateTraits::* trait, const char* option,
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
  const bool has_grain_friction = has_friction(job) && job.material.friction > 0;
  only(job.solid_fraction && !has_grain_friction, &StateTraits::takes_fraction,
       "a solid fraction, porosity or void ratio",
       traits(state).bears_load ? "; that takes one too if you give a --friction above 0" : "");
  only(job.relative_density.has_value(), &StateTraits::bears_load, "--relative-density");
  require(!job.relative_density || has_grain_friction,
          "--relative-density needs a --friction above 0, as frictionless grains have only one "
          "density");
  only(job.gap != 0, &StateTraits::takes_fraction, "--gap", "; give a solid fraction");
  only(job.stress.has_value(), &StateTraits::takes_stress, "--stress");
  only(job.allow_scale, &StateTraits::is_compressed, "--allow-scale", "; name one of those");
  only(job.solver == Solver::dense, &StateTraits::has_dense_solver, "--solver dense");
}

void check_shape(const Job& job, State state) {
  if (!job.shape) return;
  require(job.solver == Solver::sparse,
          "--solver dense takes only spheres; leave out one of --solver and --shape");
  require(traits(state).takes_clumps,
          fmt::format("--state {} changes the sizes of single grains, and takes only spheres; use "
                      "--state jammed, or leave out --shape",
                      name(state)));
  require(job.shape->is_clump() || !traits(state).bears_load,
          fmt::format("--state {} has Hertz's contacts between spheres; use a clump, which "
                      "grainpack clump fits to any mesh",
                      name(state)));
  require(can_be_pressed(*job.shape) || traits(state).takes_fraction,
          "grains with flat or straight parts make only free beds, since they come to no "
          "equilibrium when they are jammed; give a --solid-fraction, or use an ellipsoid or a "
          "clump");
}

void check_mixture(const Job& job, State state) {
  const Mixture& mixture = job.mixture;
  if (mixture.empty()) return;
  require(
      traits(state).takes_clumps || (!job.start && !(job.fixed && traits(state).adds_grains)),
      fmt::format(
          "--state {} changes the sizes of single grains, so it takes no {}; use --state jammed",
          name(state), job.start ? "--start" : "--fixed"));
  require(!traits(state).adds_grains,
          fmt::format("--state {} chooses the sizes itself, so it can keep no species' share or "
                      "layer; use --state jammed",
                      name(state)));
  for (const Species& species : mixture.species) {
    require(!traits(state).bears_load ||
                limits::modulus_ratio * species.material.young >= job.material.young,
            fmt::format("species {}: young is under a millionth of the stiffest species', which is "
                        "the limit for a {} bed",
                        species.name, name(state)));
  }
  if (mixture.layers.empty()) return;
  require(traits(state).takes_clumps,
          fmt::format("--state {} lets grains trade their sizes, which would mix the layers; use "
                      "--state jammed",
                      name(state)));
  for (std::size_t k = 0; k < mixture.layers.size(); ++k) {
    const bool has_density = mixture.layers[k].solid_fraction.has_value();
    require(
        !has_density || traits(state).takes_fraction ||
            (has_friction(job) && job.material.friction > 0),
        fmt::format(
            "layer {} has a density, and a {} bed {}; leave it out, or use --state free", k + 1,
            name(state),
            traits(state).bears_load ? "takes one only with a friction above 0" : "has only one"));
    require(has_density || traits(state).settles ||
                !(traits(state).takes_fraction || mixture.has_layer_densities()),
            fmt::format("layer {} has no solid-fraction, porosity or void-ratio; give it one, or "
                        "give one for the whole job",
                        k + 1));
  }
}

/// What needs all grains on one process.
void check_sharing(const Job& job, State state) {
  if (job.processes == nullptr) return;
  const auto refuse = [](bool given, std::string_view what, std::string_view remedy = "") {
    require(!given, fmt::format("--mpi does not take {}; {}leave out --mpi", what, remedy));
  };
  refuse(!traits(state).takes_clumps, fmt::format("--state {}", name(state)),
         "use --state jammed, or ");
  refuse(job.solver == Solver::dense, "--solver dense", "use --solver sparse, or ");
  refuse(job.shape && !job.shape->is_clump(), "convex shapes", "use a clump, or ");
  refuse(job.start != nullptr, "--start");
  refuse(job.fixed != nullptr, "--fixed");
  refuse(!job.diameters.empty(), "--diameters", "give the grading with --sieve or --sizes, or ");
}

double spread_of(const SizeDistribution& sizes) {
  return std::log(sizes.quantile(0.84, Basis::mass) / sizes.quantile(0.16, Basis::mass)) / 2;
}

/// A rough fit to jammed beds. A length that is yet to be fitted is taken as long.
double share_left_by_walls(const Job& job) {
  const Domain box = job.container.filled_bounds();
  const int fixed_axes = box.dim - (job.fit == Fit::last_length ? 1 : 0);
  double walls = 0;
  for (int axis = 0; axis < fixed_axes; ++axis)
    walls += box.periodic[axis] ? 0 : 2 / box.extent()[axis];
  if (job.container.has_obstacles()) walls += obstacle_area(job.container) / job.container.volume();
  const double loss = (box.dim == 3 ? 0.14 : 0.1) * job.sizes.quantile(0.3, Basis::mass) * walls;
  return 1 - std::min(loss, 0.25);
}

double room_for(const GrainShape* shape, bool is_periodic) {
  if (shape == nullptr) return 1;
  return is_periodic ? shape->bounding_radius : shape->least_extent() / 2;
}

double mean_jamming_factor(const Job& job) {
  const Mixture& mixture = job.mixture;
  if (!mixture.has_several_shapes()) return job.shape ? jamming_factor(*job.shape) : 1;
  double sum = 0;
  for (const Batch& batch : mixture.batches)
    sum += batch.share * (jamming_factor(*mixture.species[batch.species].shape) - 1);
  return 1 + sum / static_cast<double>(std::max<std::size_t>(mixture.layers.size(), 1));
}

/// Of a grain of the mean volume.
double mean_diameter(const Job& job) {
  const int dim = job.container.dim();
  const double volume = job.diameters.empty()
                            ? job.sizes.mean_volume()
                            : solid_volume(job.diameters, dim) / std::ssize(job.diameters);
  return std::pow(volume / grain_volume(1, dim), 1.0 / dim);
}

/// Along the last axis, from a grain at one side of the container to the next at the other.
double zigzag_rise(const Job& job, double diameter) {
  const Domain box = job.container.filled_bounds();
  const double span = diameter + job.gap;
  double square = span * span;
  for (int axis = job.container.round_axes() > 0 ? 1 : 0; axis < box.dim - 1; ++axis)
    square -= std::pow(std::max(box.extent()[axis] - job.gap - span, 0.0), 2);
  return std::sqrt(std::max(square, 0.0));
}

/// At which a zigzag of the job's count is as long as the container, by bisection.
double diameter_to_fill_file(const Job& job) {
  const Domain box = job.container.filled_bounds();
  double low = 0;
  double high = box.extent()[0];
  for (int step = 0; step < 30; ++step) {
    const double middle = (low + high) / 2;
    const double length = middle + (job.count.value() - 1) * zigzag_rise(job, middle);
    (length < box.extent()[box.dim - 1] ? low : high) = middle;
  }
  return low;
}

}  // namespace

void check_state(const Job& job) {
  const State state = state_of(job);
  check_sharing(job, state);
  check_mixture(job, state);
  check_options(job, state);
  check_shape(job, state);
  require(job.count || job.fit == Fit::none || traits(state).adds_grains,
          "give --count, or a container of fixed size such as --box X,Y,Z");
  require(!traits(state).is_compressed || !(job.start || job.fixed) || !job.count ||
              job.fit != Fit::none || job.allow_scale,
          fmt::format(
              "a {} bed of these grains needs a lid that moves, which goes with no fixed "
              "grains, and with no obstacles but cylinders; make the last length auto where that "
              "holds, or else let the sizes follow with --allow-scale",
              name(state)));
  require(!traits(state).is_compressed || !job.count || job.fit != Fit::none || job.allow_scale,
          fmt::format("a count and a container of fixed size leave a {} bed nothing to adjust; "
                      "leave out the count, make the last length auto, or let the sizes follow "
                      "with --allow-scale",
                      name(state)));
  recipe_of(state).check(job);
}

bool sizes_follow(const Job& job) { return job.allow_scale && job.count && job.fit == Fit::none; }

double least_room(const Job& job, bool is_periodic) {
  if (!job.mixture.has_several_shapes()) return room_for(job.shape.get(), is_periodic);
  double most = 0;
  for (const Species& species : job.mixture.species)
    most = std::max(most, species.sizes.largest() * room_for(species.shape.get(), is_periodic));
  return most / job.sizes.largest();
}

double bulk_jamming(const Job& job, const SizeDistribution& sizes) {
  const double spread = spread_of(sizes);
  const int dim = job.container.dim();
  const double equal = equal_jamming(dim) * mean_jamming_factor(job);
  // Slender bodies leave voids that no grading fills.
  const double voids = (1 - equal) * std::min(equal / equal_jamming(dim), 1.0);
  return equal + voids * (dim == 3 ? 0.5 : 0.3) * (1 - std::exp(-1.4 * spread * spread));
}

double bulk_jamming(const Job& job) {
  const std::vector<Layer>& layers = job.mixture.layers;
  double mean = layers.empty() ? bulk_jamming(job, job.sizes) : 0;
  for (std::size_t k = 0; k < layers.size(); ++k)
    mean += (layers[k].top - job.mixture.floor_of(k)) / layers.back().top *
            bulk_jamming(job, layers[k].sizes);
  return mean;
}

std::optional<double> single_file_fraction(const Job& job) {
  const Container& container = job.container;
  const Domain box = container.filled_bounds();
  const int last = box.dim - 1;
  if (job.shape || job.start || !job.mixture.layers.empty() || job.fit == Fit::all_lengths ||
      container.has_obstacles() || !container.is_flat_across(last))
    return std::nullopt;
  for (int axis = 0; axis < last; ++axis) {
    if (box.periodic[axis]) return std::nullopt;
  }
  const double diameter = sizes_follow(job) ? diameter_to_fill_file(job) : mean_diameter(job);
  const double rise = zigzag_rise(job, diameter);
  // Under this, a grain touches the next but one.
  if (rise < (diameter + job.gap) / 2) return std::nullopt;
  return grain_volume(diameter, box.dim) * box.extent()[last] / (container.volume() * rise);
}

double jamming_fraction(const Job& job) {
  return single_file_fraction(job).value_or(bulk_jamming(job) * share_left_by_walls(job));
}

double loosening_by_friction(const Job& job, double relative_density) {
  if (!has_friction(job)) return 0;
  const double friction = job.material.friction.value_or(0);
  const double half_way = job.container.dim() == 3 ? 0.13 : 0.25;
  return 0.08 * (1 - relative_density) * friction / (friction + half_way);
}

std::optional<double> starting_fraction(const Job& job) {
  const State state = state_of(job);
  if (traits(state).takes_fraction) return job.solid_fraction;
  const std::optional<double> zigzag = single_file_fraction(job);
  if (zigzag && job.fit == Fit::none && !traits(state).adds_grains) return zigzag;
  if (job.solid_fraction) return job.solid_fraction;
  const double fraction = bulk_jamming(job) +
                          recipe_of(state).extra_fraction(spread_of(job.sizes)) -
                          loosening_by_friction(job, job.relative_density.value_or(0));
  if (job.fit != Fit::none || !job.diameters.empty()) return fraction;
  return fraction * share_left_by_walls(job);
}

}  // namespace grainpack
