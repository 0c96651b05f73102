#include "dem/geometry/walls.hpp"

namespace grainpack {

WallBuffers::WallBuffers(lm::Executor& exec, const Container& container) {
  const Domain& bounds = container.bounds;
  walls_ = {.box = container.filled_bounds(),
            .round_axes = container.round_axes(),
            .centre = 0.5 * (bounds.low + bounds.high),
            .radius = bounds.extent().x / 2};
  if (container.cavity) {
    walls_.mesh = mesh_.emplace(exec, *container.cavity).view();
  } else {
    for (int axis = walls_.round_axes; axis < bounds.dim; ++axis) {
      walls_.low_face[axis] = walls_.high_face[axis] = !bounds.periodic[axis];
    }
  }
  const int up = container.up;
  if (walls_.box.high[up] < bounds.high[up]) walls_.high_face[up] = true;
}

}  // namespace grainpack
