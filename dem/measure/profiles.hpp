#pragma once

#include <vector>

#include "dem/job/packing.hpp"
#include "dem/measure/pore_probe.hpp"

namespace grainpack {

/// A quantity in bins along a length. Bins that nothing fell into are left out.
struct Profile {
  double bin_width = 0;
  /// The middle of each bin.
  std::vector<double> at;
  std::vector<double> values;

  void add(double middle, double value) {
    at.push_back(middle);
    values.push_back(value);
  }
};

/// The porosity of bins of this width, from 0.
Profile to_profile(std::span<const Probed> bins, double width);

/// g(r) of the centres, out to five times `diameter` or the shortest period. Only shells that lie
/// wholly in the container count, so walls do not bend the curve down.
Profile pair_correlation(const SortedBed& bed, const Container& container, double diameter);

struct PorosityProfiles {
  /// Against the height above the container's lowest point.
  Profile by_height;
  /// Against the distance to the nearest wall, out to five diameters. Empty without walls.
  Profile by_wall_distance;
};

/// Probes about two million points, which serves every shape of container alike. `diameter` sets
/// the width of the bins.
PorosityProfiles porosity_profiles(const PoreProbe& probe, double diameter);

}  // namespace grainpack
