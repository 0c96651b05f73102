#pragma once

#include "dem/system/particle_system.hpp"

namespace grainpack {

/// Spaces the grains along the last axis of a box in proportion to their sizes, in the order that
/// they have. Grains in a single file cannot pass each other, so the crowds and the gaps of a
/// random start would take a time that grows with the square of their count to even out.
void line_up(ParticleSystem& system, const Domain& box);

}  // namespace grainpack
