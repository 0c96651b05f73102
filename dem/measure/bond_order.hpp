#pragma once

#include "dem/job/packing.hpp"

namespace grainpack {

/// Sixfold order of the directions to neighbours: Steinhardt's Q6 in 3D, and psi6 in 2D.
struct BondOrder {
  /// Of all bonds together. Near 0 for a random bed.
  double global = 0;
  /// Of each grain's own bonds, averaged over the grains that have any.
  double local = 0;
  /// The share of grains whose order agrees with that of 7 or more neighbours, or 4 in 2D.
  double crystalline_fraction = 0;
};

/// Neighbours are grains whose gap is at most this share of their mean diameter.
inline constexpr double neighbor_gap = 0.2;

BondOrder measure_bond_order(const Packing& packing, int threads = 0);

}  // namespace grainpack
