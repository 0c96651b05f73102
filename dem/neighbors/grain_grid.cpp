#include "dem/neighbors/grain_grid.hpp"

#include <cmath>

#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {

std::vector<SizeClass> classes_of_falling(std::span<const double> radii,
                                          lm::Communicator& processes) {
  std::vector<SizeClass> classes;
  const double largest = processes.max(radii.empty() ? 0 : radii.front());
  while (!radii.empty()) {
    const auto is_in = [&](double radius) {
      return size_class(radius, largest) <= std::ssize(classes);
    };
    const Index count = std::ranges::partition_point(radii, is_in) - radii.begin();
    classes.push_back({count, count > 0 ? radii.front() : 0});
    radii = radii.subspan(count);
  }
  classes.resize(processes.max(classes.size()));
  processes.sum_each(std::span(classes));
  return classes;
}

std::vector<ClassGrid> class_grids(std::span<const SizeClass> classes, const Domain& domain,
                                   double reach_factor) {
  const Vec3 extent = domain.extent();
  std::vector<ClassGrid> grids;
  for (const SizeClass& members : classes) {
    ClassGrid grid{.largest_radius = members.largest_radius,
                   .first_cell = grids.empty() ? 0 : grids.back().end_cell()};
    // A sparse class gets wider cells, so that memory follows the count and not the volume.
    const double most_cells = 4.0 * members.count + 64;
    const auto along = [&](int axis, double width) {
      return members.count == 0 ? 1 : std::max(1.0, std::floor(extent[axis] / width));
    };
    double width = 2 * members.largest_radius * reach_factor;
    while (along(0, width) * along(1, width) * along(2, width) > most_cells) width *= 1.1;
    for (int axis = 0; axis < 3; ++axis) {
      grid.cells[axis] = static_cast<int>(along(axis, width));
      grid.cells_per_length[axis] = extent[axis] > 0 ? grid.cells[axis] / extent[axis] : 0;
    }
    grids.push_back(grid);
  }
  return grids;
}

std::vector<Window> cut_to_box(std::vector<ClassGrid>& grids, const Domain& domain, Vec3 low,
                               Vec3 high) {
  std::vector<Window> windows;
  Index first_cell = 0;
  for (ClassGrid& grid : grids) {
    for (int axis = 0; axis < 3; ++axis) {
      const int whole = grid.cells[axis];
      const int laps = domain.periodic[axis] ? 1 : 0;
      // With a cell to spare, against rounding.
      const auto cell_at = [&](double position, int spare) {
        const double cell = std::floor((position - domain.low[axis]) * grid.cells_per_length[axis]);
        return static_cast<int>(
            std::clamp(cell + spare, -1.0 * laps * whole, (1.0 + laps) * whole - 1));
      };
      const int first = whole > 1 ? cell_at(low[axis], -1) : 0;
      const int last = whole > 1 ? cell_at(high[axis], 1) : 0;
      Window window{.whole = whole, .kept = std::min(last - first + 1, whole)};
      if (first >= 0 && last < whole) {
        window.lead = first;
      } else {
        window.gap_after = last % whole;
        window.gap = whole - window.kept;
      }
      windows.push_back(window);
      grid.cells[axis] = window.kept;
    }
    grid.first_cell = first_cell;
    first_cell = grid.end_cell();
  }
  return windows;
}

std::vector<SizeClass> take_census(lm::Executor& exec, View<const Grain> grains) {
  return take_census(exec, grains, {nullptr, grains.size}, lm::or_alone(nullptr));
}

std::vector<SizeClass> take_census(lm::Executor& exec, View<const Grain> grains,
                                   View<const std::uint32_t> rows, lm::Communicator& processes) {
  const auto find = [&](double largest_radius, int index) {
    return processes.sum(
        lm::reduce(exec, rows.size, FindClassMembers{grains, largest_radius, index}, rows.data));
  };
  const SizeClass all = find(0, 0);
  std::vector<SizeClass> classes;
  for (Index found = 0; found < all.count; found += classes.back().count)
    classes.push_back(find(all.largest_radius, static_cast<int>(classes.size())));
  return classes;
}

}  // namespace grainpack
