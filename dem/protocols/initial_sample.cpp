#include "dem/protocols/initial_sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "dem/model/errors.hpp"
#include "dem/model/grain.hpp"
#include "dem/model/limits.hpp"
#include "dem/model/size_distribution.hpp"
#include "dem/protocols/job_rules.hpp"

namespace grainpack {
namespace {

/// The count whose grains come nearest to a volume. Their volume rises with the count, by at most
/// one grain at a time, so this narrows a bracket with steps of the mean grain.
Index count_for_volume(const SizeDistribution& sizes, double volume) {
  struct Sample {
    Index count;
    double excess;
  };
  Sample under{0, -volume};
  Sample over{limits::grains + 1, INFINITY};
  Sample last = under;
  double pace = 1;
  while (over.count - under.count > 1) {
    const double jump = std::clamp(-pace * last.excess / sizes.mean_volume(), -1e9, 1e9);
    Index count = last.count + static_cast<Index>(jump + std::copysign(1.0, jump));
    if (count <= under.count || count >= over.count) count = (under.count + over.count) / 2;
    const Sample next{count, solid_volume(sizes.diameters(count), sizes.dim()) - volume};
    // The volume lags where a rare large grain is about to appear.
    pace = (next.excess < 0) == (last.excess < 0) ? 2 * pace : 1;
    last = next;
    (last.excess < 0 ? under : over) = last;
  }
  return -under.excess < over.excess ? under.count : over.count;
}

std::vector<double> choose_diameters(const Job& job, std::optional<double> fraction) {
  if (!job.diameters.empty()) return job.diameters;
  if (job.count) return job.sizes.diameters(*job.count);
  const Index count = count_for_volume(job.sizes, *fraction * job.container.volume());
  if (count == 0) {
    throw InputError(fmt::format(
        "a container of volume {:g} holds no grain of diameter {:g} {} at solid fraction {:g}; "
        "check the units",
        job.container.volume(), job.sizes.diameters(1).front(), job.unit.name, *fraction));
  }
  return job.sizes.diameters(count);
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
  if (solids > 1.05 * bulk_jamming(job) * container.volume()) {
    throw InputError(fmt::format(
        "{} grains need about {:.3g} times the container's volume to settle in; use fewer{}",
        *job.count, volume / container.volume(),
        container.is_flat_across(container.dim() - 1) ? ", or make the last length auto" : ""));
  }
  // In a cone or a bowl, the start must be wide enough as well.
  return filled_to(container, std::min(height_for_volume(container, volume) + largest,
                                       container.bounds.extent()[up]));
}

Container fit_container(const Job& job, double solids, std::optional<double> fraction) {
  Container container = job.container;
  if (job.fit == Fit::none) return container;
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
        *job.count, sample.solid_fraction, *job.solid_fraction));
  }
  if (sample.solid_fraction >= 1) {
    throw InputError(fmt::format(
        "{} grains have {:.3g} times the container's volume; check the count and the units",
        sample.diameters.size(), sample.solid_fraction));
  }
}

void warn_of_small_sample(const Job& job, const InitialSample& sample, double largest,
                          const Warn& warn) {
  if (!job.diameters.empty() || job.sizes.smallest() == job.sizes.largest()) return;
  const double enough = fair_count(job.sizes);
  if (sample.diameters.size() >= enough) return;
  const double coarse = job.sizes.quantile(0.999, Basis::mass);
  const double share =
      grain_volume(largest, job.sizes.dim()) / solid_volume(sample.diameters, job.sizes.dim());
  // Within 1%, the coarse end is there, and the fault is that it rests on so few grains.
  const std::string cause =
      largest < 0.99 * coarse
          ? fmt::format("the largest is {0:.4g} {2}, where the distribution's d99.9 is {1:.4g} {2}",
                        largest, coarse, job.unit.name)
          : fmt::format("a single grain of {:.4g} {} is {:.3g}% of the solids", largest,
                        job.unit.name, 100 * share);
  warn(
      fmt::format("{} grains are too few to represent these sizes: {}. {:.0f} would be enough; or "
                  "narrow the sizes with --trim",
                  sample.diameters.size(), cause, enough));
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

void recount(InitialSample& sample, const SizeDistribution& sizes, Index count) {
  sample.diameters = sizes.diameters(count);
  sample.solid_fraction = solid_volume(sample.diameters, sizes.dim()) / sample.container.volume();
}

void refill(InitialSample& sample, const SizeDistribution& sizes, double solid_fraction) {
  const double solids = solid_fraction * sample.container.volume();
  recount(sample, sizes, std::max<Index>(count_for_volume(sizes, solids), 1));
}

InitialSample draw_sample(const Job& job, const Warn& warn) {
  check_state(job);
  const int dim = job.container.dim();
  const std::optional<double> fraction = starting_fraction(job);
  InitialSample sample{.diameters = choose_diameters(job, fraction)};
  const double solids = solid_volume(sample.diameters, dim);
  const auto [smallest, largest] = std::ranges::minmax(sample.diameters);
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
  if (!traits(state_of(job)).adds_grains) warn_of_small_sample(job, sample, largest, warn);
  if (dim == 2 && !job.shape && smallest == largest && sample.diameters.size() > 1) {
    warn("equal discs crystallise; for a disordered bed, try --sizes classes:1=50,1.4=50");
  }
  return sample;
}

}  // namespace grainpack
