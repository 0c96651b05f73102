// Slow and plain measurements of grains that are not spheres. They share no code with the product,
// and take each shape from its name and its numbers.
#pragma once

#include "dem/job/packing.hpp"

namespace grainpack::test {

Vec3 nearest_image(const Domain& cell, Vec3 apart);

/// By Rodrigues's formula.
Vec3 turned(const Quaternion& orientation, Vec3 point);

/// Negative if two bodies overlap. For clumps it is their least distance. For convex bodies it is
/// at most that, and equals it between smooth or flat parts of equal ones.
double least_body_gap(const Packing& packing);

/// The same between the bodies and the walls of any container.
double least_body_wall_gap(const Packing& packing);

/// The pairs of clumps that are linked, where each is a flat ring of spheres in their order.
int linked_rings(const Packing& packing);

struct SampledSolid {
  double volume = 0;
  Vec3 centroid;
  /// About the centroid, and over the mass.
  Tensor inertia{};
};

/// The union of spheres or discs, from a grid with so many points along its longest side.
SampledSolid sampled_union(std::span<const Grain> spheres, int dim, int points);

/// The spheres of one clump, in the periodic images that are nearest to its centroid.
std::vector<Grain> spheres_of(const Packing& packing, Index body);

}  // namespace grainpack::test
