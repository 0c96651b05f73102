#pragma once

#include "dem/mesh/box_tree.hpp"

namespace grainpack {

/// Calls `visit(shift)` for each periodic image of a box that reaches into the cell. Where no axis
/// is periodic, that is the box itself.
template <class Visit>
void for_each_image(const Box& box, const Domain& cell, const Visit& visit) {
  std::array<int, 3> first{};
  std::array<int, 3> last{};
  const Vec3 period = cell.extent();
  for (int axis = 0; axis < cell.dim; ++axis) {
    if (!cell.periodic[axis]) continue;
    first[axis] =
        static_cast<int>(std::floor((cell.low[axis] - box.high[axis]) / period[axis])) + 1;
    last[axis] = static_cast<int>(std::ceil((cell.high[axis] - box.low[axis]) / period[axis])) - 1;
  }
  for (int k = first[2]; k <= last[2]; ++k) {
    for (int j = first[1]; j <= last[1]; ++j) {
      for (int i = first[0]; i <= last[0]; ++i)
        visit(Vec3{i * period.x, j * period.y, k * period.z});
    }
  }
}

}  // namespace grainpack
