#include "dem/model/walls.hpp"

namespace grainpack {

Walls walls_of(const Container& container) {
  const Domain& bounds = container.bounds;
  Walls walls{.box = container.filled_bounds(),
              .round_axes = container.round_axes(),
              .centre = 0.5 * (bounds.low + bounds.high),
              .radius = bounds.extent().x / 2};
  for (int axis = walls.round_axes; axis < bounds.dim; ++axis) {
    walls.low_face[axis] = walls.high_face[axis] = !bounds.periodic[axis];
  }
  if (walls.box.high[container.up] < bounds.high[container.up])
    walls.high_face[container.up] = true;
  return walls;
}

}  // namespace grainpack
