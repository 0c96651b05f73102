// Solids that fill the cusps at contacts, where no cell of a mesh could fit.
#pragma once

#include "dem/flow/grain_shells.hpp"
#include "dem/job/packing.hpp"

namespace grainpack {

/// The gap between two equal spheres that touch, at the rim of a bridge. Both are shares of their
/// diameter. Grains that are nearer than this get a bridge too.
inline double bridged_gap(double bridge) { return 1 - std::sqrt(1 - bridge * bridge); }

/// A prism along the normal of each contact, with grains and with walls, that reaches a little into
/// both. At a sphere its diameter is `share` of the smaller one's. At a convex grain it covers the
/// place where the gap is as narrow as within that circle, which may be a line or a face.
std::vector<Shell> bridges_of(const Packing& packing, double share, Faceting faceting,
                              int threads = 0);

}  // namespace grainpack
