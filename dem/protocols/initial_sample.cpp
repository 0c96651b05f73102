#include "dem/protocols/initial_sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "dem/job/given_grains.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/grain.hpp"
#include "dem/model/limits.hpp"
#include "dem/model/size_distribution.hpp"
#include "dem/protocols/friction/cloud.hpp"
#include "dem/protocols/grain_counts.hpp"
#include "dem/protocols/job_rules.hpp"

namespace grainpack {
namespace {

void choose_grains(const Job& job, std::optional<double> fraction, InitialSample& sample) {
  set_grains(sample, job,
             !job.diameters.empty() ? std::vector{std::ssize(job.diameters)}
             : job.count            ? counts_for_total(job, *job.count - start_count(job))
                                    : counts_for_solids(job, first_solids(job, *fraction)));
  if (job.start && !job.count && sample.count == start_count(job)) {
    throw InputError(
        fmt::format("the grains of --start have a solid fraction of {:.4g} already, which leaves "
                    "no room for new "
                    "ones at {:.4g}; give a --count, or a higher solid fraction",
                    fraction_with_fixed(job, start_solids(job) / job.container.volume()),
                    fraction_with_fixed(job, *fraction)));
  }
  if (sample.count > 0) return;
  throw InputError(fmt::format(
      "a container of volume {:g} holds no grain of diameter {:g} {} at solid fraction {:g}; "
      "check the units",
      job.container.volume(), job.sizes.diameters(1).front(), job.unit.name, *fraction));
}

/// A bed that is to settle starts about as high as it will end, and at least a grain or two.
Container heap_in(Container container, const Job& job, double solids, double largest) {
  const int up = container.up;
  const double volume = solids / starting_fraction(job).value();
  if (job.fit == Fit::last_length) {
    container.bounds.high[up] = std::max(volume / container.volume(), 1.5 * largest);
    return container;
  }
  // Walls loosen most beds, but may order a thin one, so only a run can tell about fewer grains.
  if (!only_moves(job) && solids > 1.05 * bulk_jamming(job) * container.volume()) {
    throw InputError(fmt::format(
        "{} grains need about {:.3g} times the container's volume to settle in; use fewer{}",
        *job.count, volume / container.volume(),
        container.is_flat_across(container.dim() - 1) ? ", or make the last length auto" : ""));
  }
  // In a cone or a bowl, the start must be wide enough as well.
  double height = height_for_volume(container, volume);
  if (job.start) height = std::max(height, job.start->cell.extent()[up]);
  if (container.fixed) {
    // The voids between fixed grains may be too small to count on.
    double top = 0;
    for (const auto& [centre, radius] : container.fixed->spheres)
      top = std::max(top, centre[up] + radius - container.bounds.low[up]);
    height =
        std::max(height, height_for_volume(container, volume + filled_to(container, top).volume()));
  }
  return filled_to(container, std::min(height + largest, container.bounds.extent()[up]));
}

Container fit_container(const Job& job, double solids, std::optional<double> fraction) {
  Container container = job.container;
  if (job.fit == Fit::none || !fraction) return container;
  const int dim = container.dim();
  const double growth = solids / *fraction / container.volume();
  Vec3& high = container.bounds.high;
  if (job.fit == Fit::last_length) {
    high[dim - 1] *= growth;
  } else {
    high = (dim == 3 ? std::cbrt(growth) : std::sqrt(growth)) * high;
  }
  return container;
}

/// A thin slab is far looser than a deep bed, so the estimate of its height can be under a
/// diameter. Under 0.8 of that, the grains could not cover the floor, and a lid would jam nothing.
void raise_lid_over_one_layer(Container& container, double largest) {
  const int last = container.dim() - 1;
  const double height = container.bounds.extent()[last];
  if (0.8 * largest < height && height < largest)
    container.bounds.high[last] = container.bounds.low[last] + 1.2 * largest;
}

void check_sizes(const Job& job, const Container& container, double smallest, double largest) {
  if (smallest < limits::least_length || largest > limits::most_length) {
    throw InputError(
        fmt::format("the diameters run from {:g} to {:g} {}, and must lie between {:g} "
                    "and {:g}; choose another --unit",
                    smallest, largest, job.unit.name, limits::least_length, limits::most_length));
  }
  if (largest > limits::size_ratio * smallest) {
    throw InputError(fmt::format(
        "the largest grain is {:.3g} times the smallest, and the limit is {:g}; use --trim MIN,MAX",
        largest / smallest, limits::size_ratio));
  }
  const Domain box = container.filled_bounds();
  if (const double ring = (box.extent().x - container.core_diameter) / 2;
      container.kind->has_core && largest * least_room(job, false) + 2 * job.gap > 0.995 * ring) {
    throw InputError(fmt::format(
        "a grain of size {:g} {} does not fit with any play into the annulus, which is {:g} wide; "
        "check the units",
        largest, job.unit.name, ring));
  }
  for (int axis = 0; axis < box.dim; ++axis) {
    const double width = box.extent()[axis];
    const double gaps = (box.periodic[axis] ? 1 : 2) * job.gap;
    if (job.shape && largest * least_room(job, box.periodic[axis]) + gaps > width) {
      throw InputError(fmt::format(
          "a grain of size {:g} {} is {:g} {}, and the container measures {:g} along {}; {}",
          largest, job.unit.name, largest * least_room(job, box.periodic[axis]) + gaps,
          box.periodic[axis] ? "long, so that it could meet its own periodic image" : "thick",
          width, "xyz"[axis],
          job.fit == Fit::none ? "check the units" : "check the units, or raise --count"));
    }
    if (!job.shape && largest + gaps > width) {
      throw InputError(fmt::format(
          "a grain of diameter {:g} {}{} is wider than the container, which measures {:g} along "
          "{}; {}",
          largest, job.unit.name, gaps > 0 ? " with its gap" : "", width, "xyz"[axis],
          job.fit == Fit::none ? "check the units" : "check the units, or raise --count"));
    }
    const double farthest =
        std::max(std::abs(box.low[axis]), std::abs(box.high[axis])) + std::abs(job.origin[axis]);
    if (farthest > limits::reach_in_diameters * smallest) {
      throw InputError(fmt::format(
          "the container reaches {:.3g} grain diameters from the origin, and the limit is {:g}; "
          "check the units",
          farthest / smallest, limits::reach_in_diameters));
    }
  }
  if (traits(state_of(job)).bears_load &&
      norm(job.origin) > limits::loaded_origin_in_diameters * smallest) {
    throw InputError(fmt::format(
        "--origin is {:.3g} grain diameters away, and the limit for a {} bed is {:g}, since its "
        "overlaps would be lost in rounding; use coordinates that start nearer to the bed",
        norm(job.origin) / smallest, name(state_of(job)), limits::loaded_origin_in_diameters));
  }
}

void check_fraction(const Job& job, const InitialSample& sample, double largest) {
  const double one_grain =
      grain_volume(largest, sample.container.dim()) / sample.container.volume();
  if (job.count && job.solid_fraction && traits(state_of(job)).takes_fraction &&
      std::abs(sample.solid_fraction - *job.solid_fraction) > std::max(one_grain, 1e-6)) {
    throw InputError(fmt::format(
        "{} grains in this container give a solid fraction of {:.6g}, not the {:.6g} asked for; "
        "leave out the count or the fraction, or make the last length auto",
        *job.count, fraction_with_fixed(job, sample.solid_fraction),
        fraction_with_fixed(job, *job.solid_fraction)));
  }
  if (sample.solid_fraction >= 1) {
    throw InputError(fmt::format(
        "{} grains have {:.3g} times the container's volume; check the count and the units",
        sample.count, sample.solid_fraction));
  }
}

void warn_of_small_sample(const Job& job, const SizeDistribution& sizes, Index count,
                          const Warn& warn) {
  const Unit unit = job.unit;
  if (sizes.smallest() == sizes.largest()) return;
  const double enough = fair_count(sizes);
  if (count >= enough) return;
  const double largest = sizes.diameters(count, 0, 1).front();
  const double coarse = sizes.quantile(0.999, Basis::mass);
  const double share = grain_volume(largest, sizes.dim()) / volume_of(job, sizes, count);
  // Within 1%, the coarse end is there, and the fault is that it rests on so few grains.
  const std::string cause =
      largest < 0.99 * coarse
          ? fmt::format("the largest is {0:.4g} {2}, where the distribution's d99.9 is {1:.4g} {2}",
                        largest, coarse, unit.name)
          : fmt::format("a single grain of {:.4g} {} is {:.3g}% of the solids", largest, unit.name,
                        100 * share);
  warn(
      fmt::format("{} grains are too few to represent these sizes: {}. {:.0f} would be enough; or "
                  "narrow the sizes with --trim",
                  count, cause, enough));
}

void warn_of_small_samples(const Job& job, const InitialSample& sample, const Warn& warn) {
  const Mixture& mixture = job.mixture;
  if (mixture.empty() && job.diameters.empty())
    warn_of_small_sample(job, job.sizes, sample.count, warn);
  for (std::size_t k = 0; k < mixture.batches.size(); ++k) {
    if (mixture.batches[k].share == 0 || !job.diameters.empty()) continue;
    const Species& species = mixture.species_of(k);
    std::string place = species.name.empty() ? "" : "species " + species.name;
    if (!mixture.layers.empty())
      place += fmt::format("{}layer {}", place.empty() ? "" : " in ", mixture.batches[k].layer + 1);
    const Warn of_batch = [&](const std::string& text) {
      warn(place.empty() ? text : fmt::format("{}: {}", place, text));
    };
    if (sample.counts[k] == 0) {
      of_batch("its share is under half a grain, so it has none; make the bed larger");
    } else {
      warn_of_small_sample(job, species.sizes, sample.counts[k], of_batch);
    }
  }
}

/// Of the layers that the sample has, times a factor.
std::vector<double> scaled_solids(const InitialSample& sample, const Job& job, double factor) {
  std::vector<double> solids = solids_by_layer(sample, job);
  for (double& volume : solids) volume *= factor;
  return solids;
}

}  // namespace

double expected_count(const Job& job) {
  check_state(job);
  if (job.count) return static_cast<double>(*job.count);
  const double volume = job.container.volume();
  const double placed = *starting_fraction(job) * volume / job.sizes.mean_volume();
  if (!traits(state_of(job)).adds_grains) return placed;
  // The smallest grains fill the voids, and end with at most about this share of the volume.
  return std::max(placed, 0.15 * volume / grain_volume(job.sizes.smallest(), job.container.dim()));
}

void set_counts(InitialSample& sample, const Job& job, std::vector<Index> counts) {
  if (std::ranges::max(counts) == 0) counts.front() = 1;
  set_grains(sample, job, std::move(counts));
  sample.solid_fraction = sample.solids / sample.container.volume();
}

void recount(InitialSample& sample, const Job& job, Index count) {
  const double factor = static_cast<double>(count) / static_cast<double>(sample.count);
  set_counts(sample, job,
             job.mixture.layers.empty()
                 ? counts_for_total(job, count - start_count(job))
                 : counts_for_solids(job, scaled_solids(sample, job, factor)));
}

void refill(InitialSample& sample, const Job& job, double solid_fraction) {
  const double solids = solid_fraction * sample.container.volume();
  const double factor = solids / sample.solids;
  set_counts(
      sample, job,
      counts_for_solids(job, job.mixture.layers.empty() ? std::vector{solids - start_solids(job)}
                                                        : scaled_solids(sample, job, factor)));
}

Vec3 start_stretch(const Job& job, const InitialSample& sample) {
  Vec3 stretch{1, 1, 1};
  const int dim = job.container.dim();
  for (int axis = job.fit == Fit::all_lengths ? 0 : dim - 1;
       axis < dim && job.start && job.fit != Fit::none; ++axis)
    stretch[axis] = sample.container.bounds.extent()[axis] / job.start->cell.extent()[axis];
  return stretch;
}

InitialSample draw_sample(const Job& job, const Warn& warn) {
  check_state(job);
  const int dim = job.container.dim();
  std::optional<double> fraction = starting_fraction(job);
  InitialSample sample;
  choose_grains(job, fraction, sample);
  const double solids = sample.solids;
  const double smallest = sample.smallest;
  const double largest = sample.largest;
  // A bed that is only pressed keeps its arrangement, unless it is so loose that it has none.
  if (only_moves(job) && traits(state_of(job)).is_compressed)
    fraction = std::max(solids / job.container.volume(), cloud_fraction(job));
  sample.container = traits(state_of(job)).settles && job.count
                         ? heap_in(job.container, job, solids, largest)
                         : fit_container(job, solids, fraction);
  if (traits(state_of(job)).is_compressed && job.fit == Fit::last_length)
    raise_lid_over_one_layer(sample.container, largest);
  sample.solid_fraction = solids / sample.container.volume();
  if (sizes_follow(job)) {
    sample.start_scale = std::pow(*fraction / sample.solid_fraction, 1.0 / dim);
    sample.solid_fraction = *fraction;
  }

  check_sizes(job, sample.container, sample.start_scale * smallest, sample.start_scale * largest);
  check_fraction(job, sample, largest);
  if (!traits(state_of(job)).adds_grains) warn_of_small_samples(job, sample, warn);
  if (dim == 2 && !job.shape && smallest == largest && sample.count > 1) {
    warn("equal discs crystallise; for a disordered bed, try --sizes classes:1=50,1.4=50");
  }
  return sample;
}

}  // namespace grainpack
