#include "dem/measure/profiles.hpp"

#include <random>

#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

constexpr double probes = 2e6;
constexpr int layers_per_diameter = 10;
constexpr int wall_bins = 5 * layers_per_diameter;
constexpr double most_layers = 200;

struct Layer {
  Probed whole;
  std::array<Probed, wall_bins> by_depth;
};

/// How many cells the probes of one layer have along each axis. They are about square.
std::array<int, 3> cells_of_layer(const Domain& box, int up, int layers) {
  const double each = probes / layers;
  const int across = (up + 1) % box.dim;
  std::array<int, 3> cells{1, 1, 1};
  if (box.dim == 2) {
    cells[across] = static_cast<int>(each);
  } else {
    const int along = (up + 2) % 3;
    const double aspect = box.extent()[across] / box.extent()[along];
    cells[across] = static_cast<int>(std::clamp(std::sqrt(each * aspect), 1.0, each));
    cells[along] = static_cast<int>(each / cells[across]);
  }
  return cells;
}

}  // namespace

Profile to_profile(std::span<const Probed> bins, double width) {
  Profile profile{.bin_width = width};
  for (std::size_t k = 0; k < bins.size(); ++k) {
    if (bins[k].points >= Probed::least_points) profile.add((k + 0.5) * width, bins[k].porosity());
  }
  return profile;
}

PorosityProfiles porosity_profiles(const PoreProbe& probe, double diameter) {
  const Container& container = probe.container();
  const Domain box = container.filled_bounds();
  const int up = container.up;
  const double width = diameter / layers_per_diameter;
  const int count = static_cast<int>(std::clamp(box.extent()[up] / width, 1.0, most_layers));
  const std::array<int, 3> cells = cells_of_layer(box, up, count);
  Vec3 step;
  for (int axis = 0; axis < 3; ++axis) {
    step[axis] = box.extent()[axis] / (axis == up ? count : cells[axis]);
  }

  // One probe lies anywhere in each cell: a regular grid would beat against a lattice of grains.
  std::vector<Layer> layers(count);
  const auto probe_layer = [&](Index layer, Index, Index) {
    std::mt19937_64 random(layer);
    Layer found;
    for (int cell = 0; cell < cells[0] * cells[1] * cells[2]; ++cell) {
      std::array<Index, 3> place{cell % cells[0], cell / cells[0] % cells[1],
                                 cell / cells[0] / cells[1]};
      place[up] = layer;
      Vec3 point = box.low;
      for (int axis = 0; axis < box.dim; ++axis) {
        point[axis] += (place[axis] + 0x1p-53 * (random() >> 11)) * step[axis];
      }
      const double depth = probe.depth(point, (wall_bins + 1) * width);
      if (depth < 0) continue;
      const Probed probed = probe.at(point);
      found.whole += probed;
      if (const int bin = static_cast<int>(depth / width); bin < wall_bins) {
        found.by_depth[bin] += probed;
      }
    }
    layers[layer] = found;
  };
  lm::for_each_chunk(probe.threads(), count, probe_layer, 1);

  std::vector<Probed> by_height;
  std::array<Probed, wall_bins> by_depth;
  for (const Layer& layer : layers) {
    by_height.push_back(layer.whole);
    for (int bin = 0; bin < wall_bins; ++bin) by_depth[bin] += layer.by_depth[bin];
  }
  return {to_profile(by_height, step[up]), to_profile(by_depth, width)};
}

}  // namespace grainpack
