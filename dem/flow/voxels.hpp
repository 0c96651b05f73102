// A bed as an image, for lattice Boltzmann codes and for the tools of tomography.
#pragma once

#include <cstdint>
#include <vector>

#include "dem/job/packing.hpp"

namespace grainpack {

/// A grain's voxels hold its species.
struct VoxelLabel {
  static constexpr std::uint8_t pore = 0;
  /// Beyond the walls, or in an obstacle.
  static constexpr std::uint8_t outside = 255;
};

struct VoxelGrid {
  /// The lowest corner of the first voxel.
  Vec3 origin;
  Vec3 spacing;
  /// As reals, so that a grid of any size can be judged before it is made. In 2D the last is 1.
  Vec3 counts;

  double size() const { return counts.x * counts.y * counts.z; }
};

/// The voxels whose centres lie in a box. Along a periodic axis they are stretched by the least
/// that makes a whole number of them fill the period.
VoxelGrid voxel_grid(const Domain& box, double voxel_size);

/// The label at the centre of each voxel, along x first. No species is above 254.
std::vector<std::uint8_t> voxelize(const Packing& packing, const VoxelGrid& grid, int threads = 0);

}  // namespace grainpack
