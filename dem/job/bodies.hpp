// The bodies of a packing whose grains are not single spheres.
#pragma once

#include "dem/job/packing.hpp"

namespace grainpack {

/// Gives a packing the rows that its bodies have, numbered from 1 where they are a clump's.
void set_rows(Packing& packing);

/// The sphere of equal volume of each body, or the grains themselves.
std::vector<Grain> equivalent_spheres(const Packing& packing);

/// Of all bodies, with no regard to their overlaps.
double solid_volume(const Packing& packing);

/// From a body's centroid to one of its rows, across any periodic face.
Vec3 arm_of(const Packing& packing, Index row);

/// The rows in the order of their bodies. Those of a clump go by their ids, which is the order of
/// its template.
std::vector<std::uint32_t> rows_by_body(const Packing& packing);

/// The farthest that a row reaches along a unit vector, from its centre.
double reach_along(const Packing& packing, Index row, Vec3 direction);

/// In kg.
double mass_of(const Packing& packing, const Body& body, double density);
/// About the centroid, along the world's axes, and in kg m^2.
Tensor inertia_of(const Packing& packing, const Body& body, double density);

}  // namespace grainpack
