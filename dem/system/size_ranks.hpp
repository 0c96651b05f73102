// The kernels with which grains trade sizes. An id is a rank by size, so they trade ids too.
#pragma once

#include "dem/model/grain.hpp"

namespace grainpack {

/// Sums over the radii r and the radii R of their ranks.
struct SizeFit {
  /// r R^2 and R^3, whose ratio is the common factor that suits the size springs best.
  double product = 0;
  double cubes = 0;

  LM_HOST_DEVICE void operator+=(const SizeFit& more) {
    product += more.product;
    cubes += more.cubes;
  }
};

struct FitSizes {
  View<const Grain> grains;
  View<const double> radii;
  View<const std::uint32_t> ids;

  LM_HOST_DEVICE SizeFit operator()(Index i) const {
    const double wanted = radii[ids[i]];
    return {grains[i].radius * wanted * wanted, wanted * wanted * wanted};
  }
};

/// Keys that rise as the radius falls from `most` to `least`.
struct KeyBySize {
  static constexpr Index key_limit = (1 << 22) - 1;

  View<const Grain> grains;
  double least;
  double most;
  View<std::uint32_t> keys;
  View<std::uint32_t> order;

  LM_HOST_DEVICE void operator()(Index i) const {
    const double share = std::log(most / grains[i].radius) / std::log(most / least);
    keys[i] = static_cast<std::uint32_t>(std::clamp(share, 0.0, 1.0) * (key_limit - 1));
    order[i] = static_cast<std::uint32_t>(i);
  }
};

struct AssignRanks {
  View<const std::uint32_t> order;
  View<std::uint32_t> ids;

  LM_HOST_DEVICE void operator()(Index rank) const {
    ids[order[rank]] = static_cast<std::uint32_t>(rank);
  }
};

struct TakeRankedSizes {
  View<Grain> grains;
  View<const double> radii;
  View<const std::uint32_t> ids;
  double factor;

  LM_HOST_DEVICE void operator()(Index i) const { grains[i].radius = factor * radii[ids[i]]; }
};

}  // namespace grainpack
