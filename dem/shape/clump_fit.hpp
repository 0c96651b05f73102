// Fits a clump to the mesh of a grain.
#pragma once

#include "dem/mesh/cavity.hpp"
#include "dem/shape/grain_shape.hpp"

namespace grainpack {

struct ClumpFit {
  /// In the mesh's own coordinates, with its volume. The largest is first.
  std::vector<Grain> spheres;
  double volume = 0;
  /// The volume that the two share, over the volume that either has.
  double intersection_over_union = 0;
  /// From the mesh's surface to the clump's, over the equivalent diameter. The mean is by area.
  double mean_distance = 0;
  double most_distance = 0;
  /// The clump's principal moments of inertia over the mesh's, from the least to the largest.
  Vec3 inertia_ratios;
};

/// `grain` is the inside of the mesh. The clump has fewer spheres if more would add nothing.
ClumpFit fit_clump(const Cavity& grain, int most_spheres);

}  // namespace grainpack
