#pragma once

#include "dem/measure/bond_order.hpp"
#include "dem/measure/profile.hpp"

namespace grainpack {

/// The measures of a packing that take seconds for a million grains, and are made on request.
struct Structure {
  /// By number. It sets the scale of the profiles.
  double mean_diameter = 0;

  /// Of grains with grains.
  Index contacts = 0;
  Index overlaps = 0;
  /// Of the pairs that overlap, over the smaller diameter.
  double mean_overlap = 0;
  /// The rows of the mean of n n over the contact normals n. Zero without contacts.
  std::array<Vec3, 3> fabric;
  /// 0 if no direction is preferred, and 1 if all normals are parallel.
  double anisotropy = 0;

  BondOrder order;
  Profile pair_correlation;
  Profile porosity_by_height;
  Profile porosity_by_wall_distance;
};

/// Runs on host threads, where 0 means all. Their number changes no result.
Structure measure_structure(const Packing& packing, double contact_gap, int threads = 0);

}  // namespace grainpack
