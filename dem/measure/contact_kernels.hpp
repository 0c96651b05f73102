#pragma once

#include "dem/geometry/walls.hpp"
#include "dem/neighbors/pair_list.hpp"

namespace grainpack {

struct LargestOverlap {
  double value = 0;

  LM_HOST_DEVICE void operator+=(const LargestOverlap& more) {
    value = std::max(value, more.value);
  }
};

/// Counts each grain's wall contacts, and returns its deepest overlap.
struct TouchWallsAndGrains {
  View<const Grain> grains;
  PairList pairs;
  Walls walls;
  double contact_gap;
  View<std::uint8_t> wall_contacts;

  LM_HOST_DEVICE LargestOverlap operator()(Index i) const {
    const Grain own = grains[i];
    LargestOverlap largest;
    std::uint8_t contacts = 0;
    walls.for_each_near(
        own.position, (1 + 2 * contact_gap) * own.radius, [&](const WallContact& wall) {
          largest += LargestOverlap{(own.radius - wall.distance) / (2 * own.radius)};
          ++contacts;
        });
    wall_contacts[i] = contacts;
    for (Index k = 0; k < pairs.earlier.size(i); ++k) {
      const Neighbor neighbor = pairs.earlier.at(i, k);
      const Grain other = grains[neighbor.grain()];
      const double distance = norm(pairs.separation(own, other, neighbor.image()));
      largest += LargestOverlap{(own.radius + other.radius - distance) /
                                (2 * std::min(own.radius, other.radius))};
    }
    return largest;
  }
};

struct Backbone {
  Index grains = 0;
  Index contacts = 0;

  LM_HOST_DEVICE void operator+=(const Backbone& more) {
    grains += more.grains;
    contacts += more.contacts;
  }
};

/// One round of rattler removal: a grain needs more contacts than dimensions to be held.
struct FindRattlers {
  PairList pairs;
  View<const std::uint8_t> wall_contacts;
  View<const std::uint8_t> was_rattler;
  int dim;
  View<std::uint8_t> is_rattler;

  LM_HOST_DEVICE Backbone operator()(Index i) const {
    const Index contacts = wall_contacts[i] + held_in(pairs.earlier, i) + held_in(pairs.later, i);
    const bool held = was_rattler[i] == 0 && contacts > dim;
    is_rattler[i] = held ? 0 : 1;
    return {held ? 1 : 0, held ? contacts : 0};
  }

 private:
  LM_HOST_DEVICE Index held_in(const NeighborRows& rows, Index i) const {
    Index held = 0;
    for (Index k = 0; k < rows.size(i); ++k) held += 1 - was_rattler[rows.at(i, k).grain()];
    return held;
  }
};

}  // namespace grainpack
