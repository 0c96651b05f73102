#pragma once

#include "dem/system/particle_system.hpp"

namespace grainpack {

struct Drops {
  /// The grains that nothing supported, and those of them that could move.
  Index unsupported = 0;
  Index moved = 0;
  /// Those that have ended the round noticeably lower.
  Index fallen = 0;

  LM_HOST_DEVICE void operator+=(const Drops& more) {
    unsupported += more.unsupported;
    moved += more.moved;
    fallen += more.fallen;
  }
};

/// In its radii: how far beyond its process's region a grain that falls looks for others. It may be
/// a step outside, and sees its own radius and three quarters of that.
inline constexpr double falling_sight = 2.5;

/// One round in which the grains that nothing supports fall and roll until something does. Some
/// land on others that have gone on, or find their place taken, and need another round. `gravity`
/// is a grain's weight over its radius cubed. The pair list must be new, and is so afterwards.
/// `held` may have a 1 for each grain that friction keeps where it is.
Drops drop_loose_grains(ParticleSystem& system, Vec3 gravity, View<const std::uint8_t> held = {});

}  // namespace grainpack
