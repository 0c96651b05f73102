#include "dem/job/layers.hpp"

namespace grainpack {

double volume_between(const Container& container, double low, double high) {
  return filled_to(container, high).volume() - (low > 0 ? filled_to(container, low).volume() : 0);
}

std::vector<LayerContent> layer_contents(const Packing& packing, std::span<const double> tops) {
  const Container& container = packing.container;
  const Domain& bounds = container.bounds;
  const int up = container.up;
  const double period = bounds.periodic[up] ? bounds.extent()[up] : 0;
  std::vector<LayerContent> layers(tops.size());
  for (Index b = 0; b < packing.body_count(); ++b) {
    const Grain& grain = packing.whole(b);
    const double height = grain.position[up] - bounds.low[up];
    ++layers[std::upper_bound(tops.begin(), tops.end() - 1, height) - tops.begin()].count;
    const auto share_below = [&](double level) {
      const double depth = (level - height + grain.radius) / (2 * grain.radius);
      return depth <= 0 ? 0 : depth >= 1 ? 1 : round_share_below(depth, bounds.dim);
    };
    // What crosses a periodic face comes back at the other.
    const double sunk = period > 0 ? share_below(0) : 0;
    const double risen = period > 0 ? 1 - share_below(period) : 0;
    double before = 0;
    for (std::size_t k = 0; k < tops.size(); ++k) {
      const double below = k + 1 < tops.size() ? share_below(tops[k]) - sunk + risen : 1;
      layers[k].solid_fraction += (below - before) * grain_volume(2 * grain.radius, bounds.dim);
      before = below;
    }
  }
  packing.processes().join_each(std::span(layers), [](LayerContent sum, const LayerContent& more) {
    sum.count += more.count;
    sum.solid_fraction += more.solid_fraction;
    return sum;
  });
  for (std::size_t k = 0; k < tops.size(); ++k) {
    layers[k].top = tops[k];
    layers[k].solid_fraction /= volume_between(container, k == 0 ? 0 : tops[k - 1], tops[k]);
  }
  return layers;
}

}  // namespace grainpack
