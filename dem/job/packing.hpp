#pragma once

#include <cstdint>
#include <vector>

#include "dem/geometry/container.hpp"
#include "dem/model/grain.hpp"
#include "dem/model/state.hpp"
#include "dem/model/units.hpp"

namespace grainpack {

/// Grains in a container. All lengths are in `unit`.
struct Packing {
  Container container;
  Unit unit;
  std::vector<Grain> grains;
  /// One per grain. Generated grains are numbered from 1.
  std::vector<std::uint64_t> ids;
  State state = State::free;
  /// The factor that all sizes took, over those asked for.
  double size_scale = 1;

  Index count() const { return static_cast<Index>(grains.size()); }

  /// The container, with a fill height only if that is a wall.
  Container vessel() const {
    Container walls = container;
    if (!traits(state).has_lid) walls.fill_height.reset();
    return walls;
  }
};

}  // namespace grainpack
