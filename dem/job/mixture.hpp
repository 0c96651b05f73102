// The species and the layers of a job.
#pragma once

#include <string>
#include <vector>

#include "dem/model/size_distribution.hpp"
#include "dem/shape/grain_shape.hpp"

namespace grainpack {

struct Species : NamedMaterial {
  SizeDistribution sizes;
  /// Null only if all species are spheres. Beside clumps, spheres are clumps of one.
  SharedShape shape;
  /// In the packing. Grains that were read have a species here for each shape and density.
  std::uint32_t number = 1;
};

struct Layer {
  /// Of its top, above the floor.
  double top = 0;
  std::optional<double> solid_fraction;
  /// Of all its grains.
  SizeDistribution sizes;
};

/// The grains of one species in one layer.
struct Batch {
  /// Places in the job. The layer is 0 if there are none.
  std::uint32_t species = 0;
  std::uint32_t layer = 0;
  /// Of the volume of its layer's grains, or of all new ones. 0 for grains that were read.
  double share = 0;
};

/// A job with no species has none of these.
struct Mixture {
  /// Without tables, the new grains of a job with layers or with other grains are one, with no
  /// name.
  std::vector<Species> species;
  std::vector<Layer> layers;
  /// In the order of their layers.
  std::vector<Batch> batches;
  /// As the packing is to have them.
  std::vector<NamedMaterial> materials;

  bool empty() const { return species.empty(); }
  const Species& species_of(std::size_t batch) const { return species[batches[batch].species]; }
  double floor_of(std::size_t layer) const { return layer == 0 ? 0 : layers[layer - 1].top; }
  std::vector<double> tops() const;
  bool has_several_shapes() const;
  bool has_layer_densities() const;
};

/// About as these grains have them.
SizeDistribution sizes_like(std::vector<double> diameters, int dim);

/// The sizes of batches together, each with a share of the volume. They serve for estimates, and
/// are true to about a percent.
SizeDistribution joint_sizes(const Mixture& mixture, std::span<const Batch> batches);

}  // namespace grainpack
