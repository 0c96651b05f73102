#pragma once

#include "dem/job/packing.hpp"
#include "dem/measure/correlations.hpp"
#include "dem/measure/least_gap.hpp"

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

/// The measures of a packing that take seconds for a million grains, and are made on request.
struct Structure {
  /// By number. It sets the bins of g(r), and of the porosity by height and by wall distance.
  double mean_diameter = 0;
  /// The sum of the cubes of the diameters over that of their squares, or one power less in 2D. A
  /// body has the diameter of a sphere of its volume. Lengths "in diameters" are in this one.
  double sauter_diameter = 0;

  /// Of grains with grains.
  Index contacts = 0;
  Index overlaps = 0;
  /// Of the pairs that overlap, over the smaller diameter.
  double mean_overlap = 0;
  /// The rows of the mean of n n over the contact normals n. Zero without contacts.
  std::array<Vec3, 3> fabric;
  /// 0 if no direction is preferred, and 1 if all normals are parallel.
  double anisotropy = 0;

  LeastGap least_gap;
  BondOrder order;
  Profile pair_correlation;
  Profile porosity_by_height;
  Profile porosity_by_wall_distance;

  std::optional<Core> core;
  /// In the core of a round container, against the distance from its side wall.
  Profile radial_porosity;
  Correlations correlations;
};

/// Runs on host threads, where 0 means all. Their number changes no result.
Structure measure_structure(const Packing& packing, double contact_gap, int threads = 0);

}  // namespace grainpack
