#include "dem/measure/core.hpp"

#include <numeric>

namespace grainpack {
namespace {

struct CoreTuning {
  /// In diameters. A flat wall's layers have mostly faded this far from it.
  static constexpr double margin = 3;
  /// In diameters. A slice this thick averages over the layers at a wall.
  static constexpr double slice = 2;
  /// Shares of the typical solid fraction. A slice against a flat wall has about 0.9, and one under
  /// a dome about 0.8. Only a free surface leaves one as thin as the first.
  static constexpr double thin_slice = 0.6;
  static constexpr double full_slice = 0.9;
  /// In standard deviations. A small or a loose bed has thin slices by chance.
  static constexpr double least_shortfall = 3;
};

/// The solid fractions of the slices that begin at each layer of a profile.
std::vector<double> slice_fractions(const Profile& layers, double diameter) {
  const Index count = std::ssize(layers.values);
  const Index each =
      std::clamp<Index>(std::lround(CoreTuning::slice * diameter / layers.bin_width), 1, count);
  std::vector<double> fractions;
  for (Index k = 0; k + each <= count; ++k) {
    const auto first = layers.values.begin() + k;
    fractions.push_back(1 - std::accumulate(first, first + each, 0.0) / each);
  }
  return fractions;
}

/// Half of the solid lies in looser slices, so empty ones have no say.
double typical_fraction(std::vector<double> fractions) {
  std::ranges::sort(fractions);
  std::vector<double> sums(fractions.size());
  std::partial_sum(fractions.begin(), fractions.end(), sums.begin());
  return fractions[std::ranges::lower_bound(sums, sums.back() / 2) - sums.begin()];
}

/// Whether the solid between two heights falls short of a solid fraction by more than it would if
/// the grains lay at random.
bool lacks_grains(const Packing& packing, double low, double high, double fraction) {
  const Container& container = packing.container;
  double volumes = 0;
  double squares = 0;
  double found = 0;
  for (Index b = 0; b < packing.body_count(); ++b) {
    const double volume = grain_volume(2 * packing.whole(b).radius, container.dim());
    const double height =
        packing.whole(b).position[container.up] - container.bounds.low[container.up];
    volumes += volume;
    squares += volume * volume;
    found += low <= height && height <= high ? volume : 0;
  }
  const double expected = fraction * (filled_to(container, high).gross_volume() -
                                      filled_to(container, low).gross_volume());
  return expected - found > CoreTuning::least_shortfall * std::sqrt(expected * squares / volumes);
}

/// Moves the floor and the top of the core to the bed's own, where it does not fill its container.
void fit_to_bed(const Packing& packing, const Profile& layers, double diameter, Core& core) {
  const int up = packing.container.up;
  if (layers.at.empty() || core.bounds.periodic[up]) return;
  const std::vector<double> fractions = slice_fractions(layers, diameter);
  const double typical = typical_fraction(fractions);
  const auto is_full = [&](double share) { return share >= CoreTuning::full_slice * typical; };
  const Index above =
      std::find_if(fractions.rbegin(), fractions.rend(), is_full) - fractions.rbegin();
  const Index below = std::ranges::find_if(fractions, is_full) - fractions.begin();
  const double top = *(layers.at.rbegin() + above) + layers.bin_width / 2;
  const double bottom = layers.at[below] - layers.bin_width / 2;

  const double thin = CoreTuning::thin_slice * typical;
  core.has_free_surface =
      (traits(packing.state).settles && !packing.is_cut) ||
      (fractions.back() < thin && lacks_grains(packing, top, core.bounds.extent()[up], typical));
  if (core.has_free_surface) core.bounds.high[up] = core.bounds.low[up] + top;
  if (fractions.front() < thin && packing.container.is_flat_across(up) &&
      lacks_grains(packing, 0, bottom, typical))
    core.bounds.low[up] += bottom;
}

double longest_grain(const Packing& packing) {
  if (packing.bodies.empty())
    return 2 * std::ranges::max(packing.grains, {}, &Grain::radius).radius;
  double longest = 0;
  for (const Body& body : packing.bodies)
    longest = std::max(longest, 2 * body.radius * packing.shape_of(body).bounding_radius);
  return longest;
}

}  // namespace

std::optional<Core> find_core(const Packing& packing, const Profile& porosity_by_height,
                              double diameter) {
  const Container& container = packing.container;
  const int up = container.up;
  Core core{.bounds = container.filled_bounds()};
  fit_to_bed(packing, porosity_by_height, diameter, core);

  // A round wall is the side all the way round, so a sphere or a disc has no floor.
  const int along = container.round_axes() > 0 ? 2 : up;
  const bool has_ends = along >= container.round_axes() && along < container.dim() &&
                        !container.bounds.periodic[along];
  const bool has_other_top =
      (along != up || !has_ends) &&
      (core.has_free_surface || core.bounds.high[up] < container.bounds.high[up]);
  if (!has_ends && !has_other_top) return core;

  core.margin = std::max(CoreTuning::margin * diameter, longest_grain(packing));
  if (has_ends) core.margin = std::min(core.margin, core.bounds.extent()[along] / 3);
  if (has_other_top) core.margin = std::min(core.margin, core.bounds.extent()[up] / 3);
  if (core.margin < (1 - 1e-9) * diameter) return std::nullopt;
  if (has_ends) {
    core.bounds.low[along] += core.margin;
    core.bounds.high[along] -= core.margin;
  }
  if (has_other_top) core.bounds.high[up] -= core.margin;
  return core;
}

}  // namespace grainpack
