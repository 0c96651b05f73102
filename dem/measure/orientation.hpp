#pragma once

#include "dem/job/packing.hpp"

namespace grainpack {

/// Each order is 1 if all bodies are turned alike. For N that are turned at random, it is about
/// 1 over the root of N.
struct OrientationOrder {
  /// Of the bodies' axes, and the direction that those prefer. An axis is that of a rod or a coin.
  double nematic = 0;
  Vec3 director;
  /// Of the directions of thickness, width and length, whichever is which, or of the axis alone for
  /// a round body. It is the one that shows stacked cubes.
  double cubatic = 0;
};

OrientationOrder measure_orientation(const Packing& packing);

}  // namespace grainpack
