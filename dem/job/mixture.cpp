#include "dem/job/mixture.hpp"

#include <algorithm>
#include <set>

namespace grainpack {

std::vector<double> Mixture::tops() const {
  std::vector<double> heights(layers.size());
  std::ranges::transform(layers, heights.begin(), &Layer::top);
  return heights;
}

bool Mixture::has_several_shapes() const {
  return std::ranges::any_of(species,
                             [&](const Species& own) { return own.shape != species[0].shape; });
}

bool Mixture::has_layer_densities() const {
  return std::ranges::any_of(layers,
                             [](const Layer& layer) { return layer.solid_fraction.has_value(); });
}

SizeDistribution sizes_like(std::vector<double> diameters, int dim) {
  // Of the diameter. All grains of a band count as being as large as its largest.
  constexpr double band_width = 0.02;
  std::ranges::sort(diameters);
  std::vector<SizeBand> bands{{diameters.front(), diameters.front(), 0}};
  double first = 0;
  for (const double diameter : diameters) {
    if (diameter > (1 + band_width) * first && diameter > bands.back().high) {
      bands.emplace_back();
      first = diameter;
    }
    bands.back() = {diameter, diameter, bands.back().share + grain_volume(diameter, dim)};
  }
  return {std::move(bands), Basis::mass, dim};
}

SizeDistribution joint_sizes(const Mixture& mixture, std::span<const Batch> batches) {
  constexpr int quantiles = 64;
  std::vector<double> shares(mixture.species.size());
  std::set<double> edges;
  for (const Batch& batch : batches) {
    if (batch.share == 0) continue;
    const SizeDistribution& sizes = mixture.species[batch.species].sizes;
    shares[batch.species] += batch.share;
    edges.insert({sizes.smallest(), sizes.largest()});
    for (int k = 1; k < quantiles; ++k) {
      for (const Basis basis : {Basis::number, Basis::mass})
        edges.insert(sizes.quantile(1.0 * k / quantiles, basis));
    }
  }
  const SizeDistribution& first =
      mixture.species[std::ranges::max_element(shares) - shares.begin()].sizes;
  if (std::ranges::count(shares, 0.0) + 1 == std::ssize(shares)) return first;

  const auto passing = [&](double diameter) {
    double sum = 0;
    for (std::size_t k = 0; k < shares.size(); ++k)
      sum += shares[k] * mixture.species[k].sizes.passing(diameter, Basis::mass);
    return sum;
  };
  // Less than this is rounding, and no share.
  constexpr double least_share = 1e-12;
  std::vector<SizeBand> bands;
  double last = *edges.begin();
  for (const double edge : edges) {
    const double below = passing(std::nextafter(edge, 0.0));
    for (const SizeBand band : {SizeBand{last, edge, edge > last ? below - passing(last) : 0},
                                SizeBand{edge, edge, passing(edge) - below}}) {
      if (band.share > least_share) bands.push_back(band);
    }
    last = edge;
  }
  return {std::move(bands), Basis::mass, first.dim()};
}

}  // namespace grainpack
