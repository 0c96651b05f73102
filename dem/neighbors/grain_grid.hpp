// One uniform grid per size class, so that neither large nor small grains crowd a cell.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "dem/geometry/container.hpp"
#include "dem/model/grain.hpp"
#include "lm_optimizer/exec/communicator.hpp"
#include "lm_optimizer/exec/executor.hpp"

namespace grainpack {

/// Class 0 holds the radii above half the largest, class 1 those above a quarter, and so on.
LM_HOST_DEVICE inline int size_class(double radius, double largest_radius) {
  constexpr int last_class = 30;
  int index = 0;
  for (double limit = largest_radius / 2; radius <= limit && index < last_class; limit /= 2)
    ++index;
  return index;
}

struct SizeClass {
  Index count = 0;
  double largest_radius = 0;

  LM_HOST_DEVICE void operator+=(const SizeClass& more) {
    count += more.count;
    largest_radius = std::max(largest_radius, more.largest_radius);
  }
};

/// Of the radii of all processes, which on each fall from first to last. Classes without a grain
/// are kept, so that a class's index is its place.
std::vector<SizeClass> classes_of_falling(std::span<const double> radii,
                                          lm::Communicator& processes);

/// Which periodic copy of a grain is meant: -1, 0 or 1 periods away along each axis.
struct Image {
  static constexpr std::uint32_t home = 13;

  std::uint32_t code = home;

  static constexpr Image of(int x, int y, int z) {
    return {static_cast<std::uint32_t>((x + 1) + 3 * (y + 1) + 9 * (z + 1))};
  }
  constexpr Image opposite() const { return {2 * home - code}; }
  constexpr Vec3 shift(Vec3 period) const {
    const auto periods = [](std::uint32_t digit) { return static_cast<int>(digit % 3) - 1; };
    return {periods(code) * period.x, periods(code / 3) * period.y, periods(code / 9) * period.z};
  }
};

struct ClassGrid {
  /// 0 if the class is empty.
  double largest_radius = 0;
  std::array<int, 3> cells{};
  Vec3 cells_per_length;
  /// The cells of all classes are numbered in one run, with x fastest.
  Index first_cell = 0;

  LM_HOST_DEVICE Index cell(int x, int y, int z) const {
    return first_cell + (Index{z} * cells[1] + y) * cells[0] + x;
  }
  Index end_cell() const { return cell(0, 0, cells[2]); }
};

/// Grids with cells about as wide as a pair's reach, `reach_factor` times its sum of radii.
std::vector<ClassGrid> class_grids(std::span<const SizeClass> classes, const Domain& domain,
                                   double reach_factor);

/// The cells of one axis of a grid that a process keeps, in their order. It leaves out those before
/// and after them, or, if they lie on both sides of a periodic face, those between.
struct Window {
  int whole = 1;
  int lead = 0;
  int gap_after = 0;
  int gap = 0;
  int kept = 1;

  LM_HOST_DEVICE int place_of(int cell) const {
    return std::clamp(cell - lead - std::clamp(cell - gap_after, 0, gap), 0, kept - 1);
  }
};

/// Cuts the grids down to the cells that reach a box, and returns three windows for each. The box
/// may reach over periodic faces.
std::vector<Window> cut_to_box(std::vector<ClassGrid>& grids, const Domain& domain, Vec3 low,
                               Vec3 high);

/// Grains sorted by class and then by cell.
struct GrainGrid {
  Domain domain;
  View<const ClassGrid> classes;
  View<const std::uint32_t> cell_start;
  /// Empty if the grids are whole.
  View<const Window> windows{};

  LM_HOST_DEVICE int class_of(double radius) const {
    return size_class(radius, classes[0].largest_radius);
  }

  LM_HOST_DEVICE Index cell_of(const Grain& grain) const {
    const int class_index = class_of(grain.radius);
    const ClassGrid& grid = classes[class_index];
    const auto along = [&](int axis) {
      return cell_along(class_index, grid, axis, coordinate(grid, axis, grain.position[axis]));
    };
    return grid.cell(along(0), along(1), along(2));
  }

  /// Calls `visit(first, last, image)` with runs of grains that include all those of a class
  /// whose centres, or their nearest images, lie within `reach` of a point in the domain.
  template <class Visit>
  LM_HOST_DEVICE void for_each_run(int class_index, Vec3 point, double reach, Visit visit) const {
    const ClassGrid grid = classes[class_index];
    if (grid.largest_radius == 0) return;
    const Span xs = span(class_index, grid, 0, point.x, reach);
    const Span ys = span(class_index, grid, 1, point.y, reach);
    const Span zs = span(class_index, grid, 2, point.z, reach);
    const int width = grid.cells[0];
    // Most points are far from any periodic face. A GPU's threads would only wait for each other.
    if (!lm::on_device && xs.is_within(width) && ys.is_within(grid.cells[1]) &&
        zs.is_within(grid.cells[2])) {
      for (int z = zs.first; z <= zs.last; ++z) {
        for (Index row = grid.cell(0, ys.first, z); row <= grid.cell(0, ys.last, z); row += width)
          visit(Index{cell_start[row + xs.first]}, Index{cell_start[row + xs.last + 1]}, Image{});
      }
      return;
    }
    for (int z = zs.first; z <= zs.last; ++z) {
      const int z_lap = lap(z, grid.cells[2]);
      for (int y = ys.first; y <= ys.last; ++y) {
        const int y_lap = lap(y, grid.cells[1]);
        const Index row = grid.cell(0, y - y_lap * grid.cells[1], z - z_lap * grid.cells[2]);
        for (int x_lap = lap(xs.first, width); x_lap <= lap(xs.last, width); ++x_lap) {
          const int first = std::max(xs.first - x_lap * width, 0);
          const int last = std::min(xs.last - x_lap * width, width - 1);
          visit(Index{cell_start[row + first]}, Index{cell_start[row + last + 1]},
                Image::of(x_lap, y_lap, z_lap));
        }
      }
    }
  }

 private:
  /// Cell coordinates, both included. On a periodic axis they may lie one lap outside the grid.
  struct Span {
    int first;
    int last;

    constexpr bool is_within(int cells) const { return first >= 0 && last < cells; }
  };

  static constexpr int lap(int coordinate, int cells) {
    return (coordinate >= cells ? 1 : 0) - (coordinate < 0 ? 1 : 0);
  }

  LM_HOST_DEVICE double coordinate(const ClassGrid& grid, int axis, double position) const {
    return (position - domain.low[axis]) * grid.cells_per_length[axis];
  }

  /// Grains beyond a wall belong to the outermost cells.
  LM_HOST_DEVICE static int clamped(int cells, double coordinate, int laps) {
    // Shifted to be positive, where truncation rounds down.
    const double shifted = std::max(coordinate + laps * static_cast<double>(cells), 0.0);
    return static_cast<int>(std::min(shifted, (2 * laps + 1) * static_cast<double>(cells) - 1)) -
           laps * cells;
  }

  LM_HOST_DEVICE int cell_along(int class_index, const ClassGrid& grid, int axis, double coordinate,
                                int laps = 0) const {
    if (windows.size == 0) return clamped(grid.cells[axis], coordinate, laps);
    const Window window = windows[3 * class_index + axis];
    const int cell = clamped(window.whole, coordinate, laps);
    const int round = lap(cell, window.whole);
    return window.place_of(cell - round * window.whole) + round * window.kept;
  }

  LM_HOST_DEVICE Span span(int class_index, const ClassGrid& grid, int axis, double position,
                           double reach) const {
    const int laps = domain.periodic[axis] ? 1 : 0;
    const double centre = coordinate(grid, axis, position);
    // A little more, so that rounding loses no pair at exactly the reach.
    const double half = reach * grid.cells_per_length[axis] + 1e-6;
    return {cell_along(class_index, grid, axis, centre - half, laps),
            cell_along(class_index, grid, axis, centre + half, laps)};
  }
};

/// As `classes_of_falling`, for grains in any order.
std::vector<SizeClass> take_census(lm::Executor& exec, View<const Grain> grains);
/// The same for these rows of all processes.
std::vector<SizeClass> take_census(lm::Executor& exec, View<const Grain> grains,
                                   View<const std::uint32_t> rows, lm::Communicator& processes);

struct FindClassMembers {
  View<const Grain> grains;
  /// Of all grains. With 0, every grain is in class 0.
  double largest_radius;
  int class_index;

  LM_HOST_DEVICE SizeClass operator()(Index i) const {
    const double radius = grains[i].radius;
    if (size_class(radius, largest_radius) != class_index) return {};
    return {1, radius};
  }
};

}  // namespace grainpack
