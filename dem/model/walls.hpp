// A container's walls, as kernels see them.
#pragma once

#include "dem/model/container.hpp"

namespace grainpack {

struct WallContact {
  /// From the grain's centre. Negative beyond the wall.
  double distance;
  /// Points into the container.
  Vec3 normal;
  /// The farthest that a centre can get from this wall and from the one opposite.
  double room;
};

struct Walls {
  /// The bounding box of the part that is filled.
  Domain box;
  /// Which of its faces are walls.
  std::array<bool, 3> low_face{};
  std::array<bool, 3> high_face{};
  /// A round wall spans this many of the leading axes.
  int round_axes = 0;
  Vec3 centre;
  double radius = 0;

  /// The most contacts that `for_each_near` gives.
  LM_HOST_DEVICE int most_contacts() const {
    int count = round_axes > 0 ? 1 : 0;
    for (int axis = 0; axis < 3; ++axis) count += int{low_face[axis]} + int{high_face[axis]};
    return count;
  }

  /// Calls `visit(contact)` for each wall within `reach` of a point.
  template <class Visit>
  LM_HOST_DEVICE void for_each_near(Vec3 point, double reach, Visit visit) const {
    for (int axis = 0; axis < 3; ++axis) {
      const double room = (box.high[axis] - box.low[axis]) / 2;
      const double above = point[axis] - box.low[axis];
      const double below = box.high[axis] - point[axis];
      if (low_face[axis] && above <= reach) visit(WallContact{above, unit_vector(axis), room});
      if (high_face[axis] && below <= reach)
        visit(WallContact{below, -1 * unit_vector(axis), room});
    }
    if (round_axes > 0) {
      Vec3 inward = centre - point;
      if (round_axes == 2) inward.z = 0;
      const double out = norm(inward);
      if (radius - out <= reach) {
        visit(WallContact{radius - out, out > 0 ? (1 / out) * inward : unit_vector(0), radius});
      }
    }
  }
};

/// The fill height counts as a lid.
Walls walls_of(const Container& container);

}  // namespace grainpack
