#include "dem/neighbors/grain_grid.hpp"

#include <cmath>

#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {

std::vector<SizeClass> size_classes(std::span<const double> radii) {
  std::vector<SizeClass> classes;
  if (radii.empty()) return classes;
  const double largest = std::ranges::max(radii);
  for (const double radius : radii) {
    const auto index = static_cast<std::size_t>(size_class(radius, largest));
    if (index >= classes.size()) classes.resize(index + 1);
    ++classes[index].count;
    classes[index].largest_radius = std::max(classes[index].largest_radius, radius);
  }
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

std::vector<SizeClass> take_census(lm::Executor& exec, View<const Grain> grains) {
  const auto find = [&](double largest_radius, int index) {
    return lm::reduce(exec, grains.size, FindClassMembers{grains, largest_radius, index}).members;
  };
  const double largest = find(0, 0).largest_radius;
  std::vector<SizeClass> classes;
  for (Index found = 0; found < grains.size; found += classes.back().count) {
    classes.push_back(find(largest, static_cast<int>(classes.size())));
  }
  return classes;
}

}  // namespace grainpack
