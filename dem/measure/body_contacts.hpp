// The contacts of a packing whose grains are not single spheres.
#pragma once

#include "dem/measure/mechanics.hpp"
#include "dem/measure/statistics.hpp"

namespace grainpack {

/// The bounding sphere of each row.
std::vector<Grain> bounding_spheres(const Packing& packing);

/// Sets the gaps of pairs whose bounding spheres touch, and keeps those that touch themselves.
void keep_touching_bodies(const Packing& convex, double contact_gap, int threads,
                          std::vector<TouchingPair>& pairs);

/// From the first of a pair to the second.
Vec3 contact_normal(const Packing& packing, const TouchingPair& pair);

/// Sets the deepest overlap, and all that goes by contacts. Each row gets its body's figures.
void measure_body_contacts(const Packing& packing, int threads, Statistics& statistics);

}  // namespace grainpack
