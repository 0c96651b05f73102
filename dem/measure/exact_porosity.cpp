// The solid area of a surface is the sum of what each sphere cuts out of it.
#include "dem/measure/core_porosity.hpp"

#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

/// The part of an axis that the core takes, from a centre. A periodic axis has no ends.
std::pair<double, double> core_span(const Core& core, int axis, Vec3 centre) {
  if (core.bounds.periodic[axis]) return {-infinity, infinity};
  return {core.bounds.low[axis] - centre[axis], core.bounds.high[axis] - centre[axis]};
}

/// The share of a circle (2 axes) or a sphere (3) that lies in a grain with its centre `out` from
/// theirs.
double share_of_shell(double shell, double radius, double out, int axes) {
  if (shell + out <= radius) return 1;
  const double sine_squared = (radius * radius - (shell - out) * (shell - out)) / (4 * shell * out);
  const double share = std::clamp(sine_squared, 0.0, 1.0);
  return axes == 3 ? share : 2 * std::asin(std::sqrt(share)) / std::numbers::pi;
}

/// Integrates from 0 to 1. Its nodes are the sines of even steps, which smooths away the square
/// root with which a chord ends.
struct ChordRule {
  static constexpr int count = 16;
  std::array<double, count> nodes{};
  std::array<double, count> weights{};

  ChordRule() {
    constexpr double step = std::numbers::pi / (2 * count);
    for (int k = 0; k < count; ++k) {
      nodes[k] = std::sin((k + 0.5) * step);
      weights[k] = std::sin((k + 1) * step) - std::sin(k * step);
    }
  }
};

/// The length along z that lies in a sphere and between two heights above its centre, averaged
/// round a cylinder. At an angle t from that centre, half the chord is the root of
/// `tallest_squared` less `bend` sin(t/2) squared.
double mean_chord(double shell, double radius, double out, std::pair<double, double> span) {
  const double tallest_squared = radius * radius - (shell - out) * (shell - out);
  if (tallest_squared <= 0) return 0;
  const double bend = 4 * shell * out;
  // The integral is elliptic. Away from the axis and the ends, its series is good to 3e-7.
  if (16 * tallest_squared < bend && span.first <= -radius && span.second >= radius) {
    const double m = tallest_squared / bend;
    return std::sqrt(m * tallest_squared) * (1 + m * (1.0 / 8 + m * (3.0 / 64 + m * 25.0 / 1024)));
  }
  const double last =
      bend > tallest_squared ? 2 * std::asin(std::sqrt(tallest_squared / bend)) : std::numbers::pi;
  static const ChordRule rule;
  double sum = 0;
  for (int k = 0; k < ChordRule::count; ++k) {
    const double sine = std::sin(last * rule.nodes[k] / 2);
    const double half = std::sqrt(std::max(tallest_squared - bend * sine * sine, 0.0));
    sum +=
        rule.weights[k] * std::max(std::min(half, span.second) - std::max(-half, span.first), 0.0);
  }
  return last / std::numbers::pi * sum;
}

}  // namespace

bool has_exact_geometry(const Container& container, const Core& core) {
  for (int axis = 0; axis < container.round_axes(); ++axis) {
    if (core.bounds.extent()[axis] != container.bounds.extent()[axis]) return false;
  }
  return !container.cavity && container.listed_obstacles().empty();
}

double exact_core_porosity(const Packing& packing, const Core& core) {
  const Container& container = packing.container;
  const int dim = container.dim();
  const int along = container.round_axes() > 0 ? 2 : container.up;
  const bool has_ends = core.margin > 0;
  double solids = 0;
  for (const auto& [centre, radius] : packing.grains) {
    const auto below = [&, diameter = 2 * radius](double height) {
      return round_share_below(std::clamp(0.5 + height / diameter, 0.0, 1.0), dim);
    };
    const auto [low, high] = core_span(core, along, centre);
    solids += grain_volume(2 * radius, dim) * (has_ends ? below(high) - below(low) : 1);
  }
  const double share =
      has_ends ? core.bounds.extent()[along] / container.filled_bounds().extent()[along] : 1;
  return 1 - solids / (share * container.volume());
}

Profile exact_radial_porosity(const Packing& packing, const Core& core, int surfaces, int threads) {
  const Container& container = packing.container;
  const RadialSpan walls(container);
  const Vec3 middle = 0.5 * (container.bounds.low + container.bounds.high);
  const int axes = container.round_axes();
  const bool is_tube = axes < container.dim();
  const double step = walls.width() / surfaces;
  const double per_length = is_tube ? 1 / core.bounds.extent().z : 0;
  const auto add_grain = [&](const Grain& grain, std::vector<double>& solid) {
    const auto span = core_span(core, 2, grain.position);
    if (is_tube && (span.first >= grain.radius || span.second <= -grain.radius)) return;
    Vec3 arm = grain.position - middle;
    if (is_tube) arm.z = 0;
    const double out = norm(arm);
    const double first = std::max((walls.outer - out - grain.radius) / step, 0.0);
    for (int k = static_cast<int>(first); k < surfaces; ++k) {
      const double shell = walls.outer - (k + 0.5) * step;
      if (shell <= out - grain.radius) break;
      solid[k] += is_tube ? mean_chord(shell, grain.radius, out, span) * per_length
                          : share_of_shell(shell, grain.radius, out, axes);
    }
  };
  // Each chunk has sums of its own, so they are few.
  constexpr Index chunk_size = 16'384;
  std::vector<std::vector<double>> solids(lm::divide_up(packing.count(), chunk_size),
                                          std::vector<double>(surfaces));
  const auto add_chunk = [&](Index chunk, Index first, Index last) {
    for (Index i = first; i < last; ++i) add_grain(packing.grains[i], solids[chunk]);
  };
  lm::for_each_chunk(threads, packing.count(), add_chunk, chunk_size);

  Profile profile{.bin_width = step};
  for (int k = 0; k < surfaces; ++k) {
    double porosity = 1;
    for (const std::vector<double>& solid : solids) porosity -= solid[k];
    profile.add((k + 0.5) * step, std::max(porosity, 0.0));
  }
  return profile;
}

}  // namespace grainpack
