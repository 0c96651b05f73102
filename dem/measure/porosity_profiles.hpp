#pragma once

#include "dem/measure/profile.hpp"
#include "dem/measure/sorted_bed.hpp"

namespace grainpack {

struct PorosityProfiles {
  /// Against the height above the container's lowest point.
  Profile by_height;
  /// Against the distance to the nearest wall, out to five diameters. Empty without walls.
  Profile by_wall_distance;
};

/// Probes about two million points, which serves every shape of container alike, and counts the
/// lens between overlapping grains once. `diameter` sets the width of the bins.
PorosityProfiles porosity_profiles(const SortedBed& bed, const Container& container,
                                   double diameter);

}  // namespace grainpack
