#pragma once

#include "dem/system/particle_system.hpp"

namespace grainpack {

/// One round of random sequential addition: each grain that overlaps draws up to so many other
/// places. False once no grain overlaps, or most of those that do find no room.
bool redraw_misplaced_grains(ParticleSystem& system, std::uint32_t attempts);

}  // namespace grainpack
