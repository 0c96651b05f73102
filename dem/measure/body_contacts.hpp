// The contacts of a packing whose grains are not single spheres.
#pragma once

#include "dem/geometry/walls.hpp"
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

inline bool is_row_measured(const Packing& packing, Index row) {
  return !packing.is_cut || packing.is_measured(packing.whole(packing.body_place(row)).position);
}

/// Between two convex bodies, and between one and the walls. A gap of more than `far` is not exact,
/// but is no less than that.
double convex_gap(const Packing& packing, const TouchingPair& pair, double far);
double convex_wall_gap(const Packing& packing, const Walls& walls, Index row, double far);

/// Sets the gaps of pairs whose bounding spheres touch, and keeps those that touch themselves.
void keep_touching_bodies(const Packing& convex, double contact_gap, int threads,
                          std::vector<TouchingPair>& pairs);

/// From the first of a pair to the second.
Vec3 contact_normal(const Packing& packing, const TouchingPair& pair);

/// Sets the deepest overlap, and all that goes by contacts. Each row gets its body's figures.
void measure_body_contacts(LocalBed& bed, int threads, Statistics& statistics);

/// For each row, how far it reaches through the walls or the fill height of a container, which need
/// not be its own. That is 0 for a row inside, and infinite if its centre is outside.
std::vector<double> wall_overlaps(const Packing& packing, const Container& container);

}  // namespace grainpack
