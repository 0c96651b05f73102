#include "dem/protocols/batches.hpp"

#include <numeric>

#include "dem/job/layers.hpp"
#include "dem/protocols/grain_counts.hpp"
#include "dem/protocols/job_rules.hpp"

namespace grainpack {
namespace {

/// Each layer gets its share of the room in which the grains are placed.
void set_layer_heights(const Job& job, const Container& placed_in,
                       std::vector<BatchTraits>& traits) {
  const Mixture& mixture = job.mixture;
  const Domain box = placed_in.filled_bounds();
  const int up = placed_in.up;
  const double stretch = placed_in.volume() / job.container.volume();
  std::vector<double> levels{box.low[up]};
  for (const Layer& layer : mixture.layers) {
    const double volume = stretch * volume_between(job.container, 0, layer.top);
    levels.push_back(box.low[up] +
                     (stretch == 1 ? layer.top : height_for_volume(placed_in, volume)));
  }
  const std::size_t count = mixture.layers.size();
  // Finer grains fill the hollows between the coarser ones of the next layer.
  const auto blur = [&](std::size_t own, std::size_t next) {
    const auto radius = [&](std::size_t layer) {
      return mixture.layers[layer % count].sizes.quantile(0.5, Basis::mass) / 2;
    };
    const bool is_wall = !box.periodic[up] && next / count != 1;
    return is_wall ? 0 : std::max(radius(next) - radius(own), 0.0);
  };
  for (std::size_t k = 0; k < traits.size(); ++k) {
    const std::size_t layer = mixture.batches[k].layer;
    traits[k] = {levels[layer], levels[layer + 1], blur(layer, count + layer - 1),
                 blur(layer, count + layer + 1), traits[k].weight};
  }
}

std::vector<MaterialPair> pair_shares(const Job& job) {
  const Mixture& mixture = job.mixture;
  const State state = state_of(job);
  const Friction friction = friction_of(job.material, state);
  const std::size_t kinds = mixture.batches.size() + 1;
  std::vector<MaterialPair> shares;
  for (std::size_t place = 0; place < kinds * kinds; ++place) {
    const auto [first, second] = std::minmax({place / kinds, place % kinds});
    const Material& material = mixture.species_of(std::max<std::size_t>(second, 1) - 1).material;
    const MaterialPair pair =
        first == 0 ? pair_with_wall(material, state)
                   : pair_of(mixture.species_of(first - 1).material, material, state);
    const double whole = first == 0 ? friction.at_walls : friction.between_grains;
    shares.push_back({pair.hertz_factor / hertz_factor(job.material), pair.stiffness_ratio,
                      whole > 0 ? pair.friction / whole : 0});
  }
  return shares;
}

}  // namespace

std::optional<BatchTable> batch_table(const Job& job, const InitialSample& sample,
                                      std::span<const std::uint32_t> order,
                                      const Container& placed_in, lm::Executor& exec) {
  const Mixture& mixture = job.mixture;
  const bool has_layers = !mixture.layers.empty();
  if (!has_layers && !mixture.has_several_shapes() &&
      (mixture.batches.size() < 2 || !traits(state_of(job)).bears_load))
    return std::nullopt;
  std::vector<BatchTraits> of_batches(mixture.batches.size());
  for (std::size_t k = 0; k < of_batches.size(); ++k)
    of_batches[k].weight = mixture.species_of(k).material.density / job.material.density;
  if (has_layers) set_layer_heights(job, placed_in, of_batches);
  std::vector<std::uint32_t> by_rank(order.size());
  std::ranges::transform(order, by_rank.begin(), [&](auto place) { return sample.batches[place]; });
  return BatchTable(exec, by_rank, of_batches, has_layers ? placed_in.up : -1, pair_shares(job));
}

std::vector<SharedShape> batch_shapes(const Job& job) {
  std::vector<SharedShape> shapes;
  for (std::size_t k = 0; k < job.mixture.batches.size() && job.mixture.has_several_shapes(); ++k)
    shapes.push_back(job.mixture.species_of(k).shape);
  return shapes;
}

const GrainShape* shape_of_grain(const Job& job, const InitialSample& sample, std::size_t place) {
  return (job.mixture.empty() ? job.shape : job.mixture.species_of(sample.batches[place]).shape)
      .get();
}

Job with_softest_species(Job job) {
  for (const Species& species : job.mixture.species) {
    if (hertz_factor(species.material) >= hertz_factor(job.material)) continue;
    job.material.young = species.material.young;
    job.material.poisson = species.material.poisson;
  }
  return job;
}

void label_species(const Job& job, const InitialSample& sample, Packing& packing) {
  const Mixture& mixture = job.mixture;
  packing.materials = mixture.materials;
  const auto is_numbered = [](const Species& species) { return species.number > 1; };
  const auto is_other = [&](const Species& species) {
    return species.material.density != job.material.density;
  };
  const bool has_numbers =
      !mixture.materials.empty() || std::ranges::any_of(mixture.species, is_numbered);
  const bool has_densities = std::ranges::any_of(mixture.species, is_other) ||
                             (job.start && !job.start->bed.densities.empty()) ||
                             (job.fixed && !job.fixed->densities.empty());
  if (!has_numbers && !has_densities) return;
  for (Index row = 0; row < packing.count(); ++row) {
    const std::uint64_t id =
        packing.bodies.empty() ? packing.ids[row] : packing.bodies[packing.body_of[row]].id;
    const Species& species = mixture.species_of(sample.batches[id - 1 - sample.first]);
    if (has_numbers) packing.species.push_back(species.number);
    if (has_densities) packing.densities.push_back(species.material.density);
  }
}

}  // namespace grainpack
