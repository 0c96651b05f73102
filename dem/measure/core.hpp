// The core of a bed is its whole width, clear of the floor and of the lid or free surface.
#pragma once

#include "dem/measure/profiles.hpp"

namespace grainpack {

struct Core {
  /// The core is what the container holds of this box, without the obstacles.
  Domain bounds;
  /// The length left out at each end. 0 if the core is the whole bed.
  double margin = 0;
  /// Whether the top of the bed was found from its grains, and is not that of its container.
  bool has_free_surface = false;
  /// Whether its porosities come from the geometry of spheres, and not from probes.
  bool is_exact = false;
  double porosity = 0;

  bool holds(Vec3 point) const {
    for (int axis = 0; axis < bounds.dim; ++axis) {
      if (point[axis] < bounds.low[axis] || point[axis] > bounds.high[axis]) return false;
    }
    return true;
  }
};

/// Sets the bounds, the margin and the kind of top. There is none in a bed of under three
/// diameters' length.
std::optional<Core> find_core(const Packing& packing, const Profile& porosity_by_height,
                              double diameter);

}  // namespace grainpack
