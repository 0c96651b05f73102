#pragma once

#include "dem/system/particle_system.hpp"

namespace grainpack {

struct VoidSearch {
  /// Voids with this much room get a grain that fills them, up to `most_radius`.
  double least_room;
  double most_radius;
  /// A new grain is at least this large, even where that makes it overlap.
  double least_radius;
};

/// Puts new grains into voids that random probes find, and returns how many.
Index fill_voids(ParticleSystem& system, const VoidSearch& search);

/// Shrinks the grains that overlap, each by as much as it must, and all by `margin`.
void shrink_apart(ParticleSystem& system, double margin);

}  // namespace grainpack
