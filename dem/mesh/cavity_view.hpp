// What kernels ask of a cavity.
#pragma once

#include "dem/mesh/cavity.hpp"
#include "dem/mesh/ray.hpp"
#include "lm_optimizer/exec/buffer.hpp"

namespace grainpack {

/// The fields are those of Cavity. By default it has no walls and contains nothing.
struct CavityView {
  View<const Triangle> walls;
  View<const TreeNode> nodes;
  View<const std::uint8_t> two_sided;
  double margin = 0;
  CellGrid grid;
  View<const CellKind> cells;

  /// Errs only by saying no, for a point within `margin` of a wall. The fill height plays no part.
  LM_HOST_DEVICE bool contains(Vec3 point) const {
    Index cell = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const double place = (point[axis] - grid.low[axis]) / grid.spacing;
      if (!(0 <= place && place < grid.counts[axis])) return false;
      cell = cell * grid.counts[axis] + static_cast<Index>(place);
    }
    if (cells[cell] != CellKind::near_wall) return cells[cell] == CellKind::inside;
    return sees_inner_side(point);
  }

  /// As `contains`, without the cells' help.
  LM_HOST_DEVICE bool sees_inner_side(Vec3 point) const {
    for (int i = 0; i < probe_directions; ++i) {
      const Hit hit = cast({point, probe_direction(i)}, nodes, walls, margin);
      if (hit.certain) return hit.triangle >= 0 && (hit.front || two_sided[hit.triangle] != 0);
    }
    return false;
  }

  /// Calls `visit(closest, place)` for each wall whose closest point is within reach, in a fixed
  /// order. Walls that meet at the closest edge or corner each report it.
  template <class Visit>
  LM_HOST_DEVICE void for_each_near(Vec3 point, double reach, Visit visit) const {
    const double limit = reach * reach;
    walk_near(nodes, {point, point}, limit, [&](int place) {
      const Vec3 closest = closest_point(walls[place], point);
      if (squared_distance(closest, point) <= limit) visit(closest, place);
    });
  }

  /// To the nearest wall, or `reach` if none is nearer.
  LM_HOST_DEVICE double distance(Vec3 point, double reach) const {
    return distance_to(point, reach, nodes, walls);
  }
};

/// For use on the host, while the cavity lasts.
inline CavityView view(const Cavity& cavity) {
  return {.walls = view_of(cavity.walls),
          .nodes = view_of(cavity.nodes),
          .two_sided = view_of(cavity.two_sided),
          .margin = cavity.margin,
          .grid = cavity.grid,
          .cells = view_of(cavity.cells)};
}

/// A copy of a cavity in an executor's memory.
class CavityBuffers {
 public:
  CavityBuffers(lm::Executor& exec, const Cavity& cavity)
      : walls_(exec, cavity.walls),
        nodes_(exec, cavity.nodes),
        two_sided_(exec, cavity.two_sided),
        margin_(cavity.margin),
        grid_(cavity.grid),
        cells_(exec, cavity.cells) {}

  CavityView view() const {
    return {walls_.view(), nodes_.view(), two_sided_.view(), margin_, grid_, cells_.view()};
  }

 private:
  lm::Buffer<Triangle> walls_;
  lm::Buffer<TreeNode> nodes_;
  lm::Buffer<std::uint8_t> two_sided_;
  double margin_;
  CellGrid grid_;
  lm::Buffer<CellKind> cells_;
};

}  // namespace grainpack
