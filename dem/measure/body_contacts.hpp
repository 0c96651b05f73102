// The contacts of a packing whose grains are not single spheres.
#pragma once

#include "dem/measure/mechanics.hpp"
#include "dem/measure/statistics.hpp"
#include "dem/shape/convex_body.hpp"

namespace grainpack {

inline ConvexBody convex_body(const Packing& packing, Index row) {
  const Body& body = packing.bodies[row];
  return {core_of(packing.shape_of(body)), body.orientation, body.radius};
}

/// The bounding sphere of each row.
std::vector<Grain> bounding_spheres(const Packing& packing);

/// Sets the gaps of pairs whose bounding spheres touch, and keeps those that touch themselves.
void keep_touching_bodies(const Packing& convex, double contact_gap, int threads,
                          std::vector<TouchingPair>& pairs);

/// From the first of a pair to the second.
Vec3 contact_normal(const Packing& packing, const TouchingPair& pair);

/// Sets the deepest overlap, and all that goes by contacts. Each row gets its body's figures.
void measure_body_contacts(const Packing& packing, int threads, Statistics& statistics);

/// For each row, how far it reaches through the walls or the fill height of a container, which need
/// not be its own. That is 0 for a row inside, and infinite if its centre is outside.
std::vector<double> wall_overlaps(const Packing& packing, const Container& container);

}  // namespace grainpack
