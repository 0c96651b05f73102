// Probes lie on lattices with irrational steps. These cover a region more evenly than random
// points, and do not beat against a lattice of grains.
#include "dem/measure/core_porosity.hpp"

#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

struct ProbeTuning {
  /// They give the core's porosity to about 5e-4.
  static constexpr Index in_core = 500'000;
  /// On all surfaces near a side wall, which is where a profile has its waves, and on all others.
  static constexpr Index near_walls = 1'000'000;
  static constexpr Index elsewhere = 500'000;
  /// In diameters.
  static constexpr double near = 10;
};

double fractional(double value) { return value - std::floor(value); }

Probed probe_in_core(const PoreProbe& probe, const Core& core, Vec3 point) {
  return core.holds(point) && probe.depth(point, 0) >= 0 ? probe.at(point) : Probed{};
}

/// Fibonacci's lattice on a cylinder or a sphere, or even steps round a circle.
Probed probe_surface(const PoreProbe& probe, const Core& core, double radius, Index count) {
  const Container& container = probe.container();
  const Vec3 middle = 0.5 * (container.bounds.low + container.bounds.high);
  Probed found;
  for (Index k = 0; k < count; ++k) {
    const double share = (k + 0.5) / count;
    const double angle =
        2 * std::numbers::pi * (container.dim() == 2 ? share : fractional(k * std::numbers::phi));
    const double rise = container.round_axes() == 3 ? 2 * share - 1 : 0;
    const double across = std::sqrt(1 - rise * rise);
    Vec3 point = middle + radius * Vec3{across * std::cos(angle), across * std::sin(angle), rise};
    if (container.round_axes() == 2) point.z = core.bounds.low.z + share * core.bounds.extent().z;
    found += probe_in_core(probe, core, point);
  }
  return found;
}

}  // namespace

std::optional<double> probed_core_porosity(const PoreProbe& probe, const Core& core) {
  // The plastic number's powers do in a plane what the golden ratio does on a line.
  constexpr double plastic = 1.324717957244746;
  const Vec3 extent = core.bounds.extent();
  std::vector<Probed> chunks(lm::divide_up(ProbeTuning::in_core, lm::host_chunk));
  const auto probe_chunk = [&](Index chunk, Index first, Index last) {
    Probed found;
    for (Index k = first; k < last; ++k) {
      const Vec3 place{fractional(0.5 + k / plastic) * extent.x,
                       fractional(0.5 + k / (plastic * plastic)) * extent.y,
                       (k + 0.5) / ProbeTuning::in_core * extent.z};
      found += probe_in_core(probe, core, core.bounds.low + place);
    }
    chunks[chunk] = found;
  };
  lm::for_each_chunk(probe.threads(), ProbeTuning::in_core, probe_chunk);
  Probed all;
  for (const Probed& found : chunks) all += found;
  if (all.points < Probed::least_points) return std::nullopt;
  return all.porosity();
}

Profile probed_radial_porosity(const PoreProbe& probe, const Core& core, int surfaces,
                               double diameter) {
  const RadialSpan walls(probe.container());
  const double step = walls.width() / surfaces;
  const auto at_wall = static_cast<Index>(std::ceil(ProbeTuning::near * diameter / step));
  const Index at_inner_wall = walls.inner > 0 ? at_wall : 0;
  // A coarse profile needs no more on a surface than that of a narrow tube has.
  const Index when_near = ProbeTuning::near_walls /
                          std::max<Index>(std::min<Index>(at_wall + at_inner_wall, surfaces), 50);
  std::vector<Probed> found(surfaces);
  const auto probe_one = [&](Index k, Index, Index) {
    const bool is_near = k < at_wall || k >= surfaces - at_inner_wall;
    found[k] = probe_surface(probe, core, walls.outer - (k + 0.5) * step,
                             is_near ? when_near : ProbeTuning::elsewhere / surfaces);
  };
  lm::for_each_chunk(probe.threads(), surfaces, probe_one, 1);
  return to_profile(found, step);
}

}  // namespace grainpack
