#include "dem/geometry/obstacle.hpp"

#include <fmt/format.h>

#include <numbers>
#include <utility>

#include "dem/geometry/container.hpp"
#include "dem/mesh/cavity.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"

namespace grainpack {
namespace {

std::string_view usage_of(ObstacleKind kind, int dim) {
  if (kind == ObstacleKind::box) return dim == 3 ? "X0,Y0,Z0,X1,Y1,Z1" : "X0,Y0,X1,Y1";
  return kind == ObstacleKind::sphere && dim == 3 ? "D,X,Y,Z" : "D,X,Y";
}

/// A box that spans a period meets its own images, and makes one endless slab with them.
Obstacle joined_with_images(Obstacle obstacle, const Domain& cell) {
  for (int axis = 0; axis < cell.dim && obstacle.kind == ObstacleKind::box; ++axis) {
    if (!cell.periodic[axis] || obstacle.core.extent()[axis] < (1 - 1e-12) * cell.extent()[axis])
      continue;
    obstacle.core.low[axis] = -infinity;
    obstacle.core.high[axis] = infinity;
  }
  return obstacle;
}

void check_period(const Obstacle& obstacle, const Domain& cell) {
  for (int axis = 0; axis < cell.dim && obstacle.kind != ObstacleKind::box; ++axis) {
    const double width = obstacle.bounds().extent()[axis];
    // A mesh may run through the cell from face to face, and a little beyond.
    const double most = (obstacle.solid ? 2 : 1 + 1e-12) * cell.extent()[axis];
    if (!cell.periodic[axis] || std::isinf(width) || width <= most) continue;
    throw InputError(
        fmt::format("a {} is {:g} wide along {}, where the container repeats after {:g}",
                    obstacle.name(), width, "xyz"[axis], cell.extent()[axis]));
  }
}

}  // namespace

Obstacle make_obstacle(ObstacleKind kind, std::span<const double> numbers, int dim) {
  const std::string_view usage = usage_of(kind, dim);
  if (std::ssize(numbers) != std::ranges::count(usage, ',') + 1) {
    throw InputError(fmt::format("give {}:{}, with decimal points",
                                 obstacle_names.at(static_cast<int>(kind)), usage));
  }
  if (!std::ranges::all_of(numbers, [](double x) { return std::abs(x) <= limits::most_length; }))
    throw InputError(fmt::format("its lengths must be at most {:g}", limits::most_length));
  const bool is_box = kind == ObstacleKind::box;
  Obstacle obstacle{.kind = is_box || dim == 3 ? kind : ObstacleKind::cylinder,
                    .core = {{0, 0, -infinity}, {0, 0, infinity}},
                    .radius = is_box ? 0 : numbers[0] / 2};
  for (int axis = 0; axis < (is_box ? dim : std::ssize(numbers) - 1); ++axis) {
    const double first = numbers[is_box ? axis : axis + 1];
    const double second = is_box ? numbers[dim + axis] : first;
    if (is_box && first == second)
      throw InputError(fmt::format("its two corners have the same {}", "xyz"[axis]));
    obstacle.core.low[axis] = std::min(first, second);
    obstacle.core.high[axis] = std::max(first, second);
  }
  if (!is_box && !(obstacle.radius > 0)) throw InputError("its diameter must be above 0");
  return obstacle;
}

Obstacle make_obstacle(std::shared_ptr<const Cavity> solid) {
  const Box bounds{solid->bounds.low, solid->bounds.high};
  return {.kind = ObstacleKind::mesh, .core = bounds, .solid = std::move(solid)};
}

std::vector<double> numbers_of(const Obstacle& obstacle, int dim) {
  std::vector<double> numbers;
  const auto add = [&](Vec3 point, int axes) {
    for (int axis = 0; axis < axes; ++axis) numbers.push_back(point[axis]);
  };
  if (obstacle.solid) {
    for (const auto& [a, b, c] : surface_of(obstacle, {})) {
      for (const Vec3 corner : {a, b, c}) add(corner, 3);
    }
  } else if (obstacle.kind == ObstacleKind::box) {
    add(obstacle.core.low, dim);
    add(obstacle.core.high, dim);
  } else {
    numbers.push_back(2 * obstacle.radius);
    add(obstacle.core.low, obstacle.kind == ObstacleKind::sphere ? 3 : 2);
  }
  return numbers;
}

Obstacle moved(Obstacle obstacle, Vec3 shift) {
  obstacle.core = {obstacle.core.low + shift, obstacle.core.high + shift};
  obstacle.shift = obstacle.shift + shift;
  return obstacle;
}

Container with_obstacles(Container container, std::vector<Obstacle> obstacles) {
  container.obstacles = nullptr;
  if (obstacles.empty()) return container;
  if (std::ssize(obstacles) > limits::obstacles) {
    throw InputError(fmt::format("there are {} obstacles, and the limit is {}", obstacles.size(),
                                 limits::obstacles));
  }
  for (const Obstacle& obstacle : obstacles) check_period(obstacle, container.bounds);
  const auto shared = std::make_shared<Obstacles>();
  shared->list = std::move(obstacles);
  container.obstacles = shared;
  return container;
}

std::vector<Obstacle> images_of(const Obstacle& obstacle, const Domain& cell, Vec3 distance) {
  std::vector<Obstacle> images{obstacle};
  const Box own = obstacle.bounds();
  for (int axis = 0; axis < cell.dim; ++axis) {
    if (!cell.periodic[axis] || std::isinf(own.low[axis])) continue;
    const double period = cell.extent()[axis];
    const double first =
        std::floor((cell.low[axis] - distance[axis] - own.high[axis]) / period) + 1;
    const double end = (cell.high[axis] + distance[axis] - own.low[axis]) / period;
    for (const Obstacle& image : std::exchange(images, {})) {
      for (int k = 0; first + k < end; ++k)
        images.push_back(moved(image, (first + k) * period * unit_vector(axis)));
    }
  }
  return images;
}

std::vector<Obstacle> placed_obstacles(const Container& container, double periods) {
  std::vector<Obstacle> placed;
  if (container.core_diameter > 0) {
    const Vec3 centre = 0.5 * (container.bounds.low + container.bounds.high);
    placed.push_back(make_obstacle(ObstacleKind::cylinder,
                                   std::array{container.core_diameter, centre.x, centre.y}, 3));
  }
  const Domain& cell = container.bounds;
  for (const Obstacle& obstacle : container.listed_obstacles()) {
    std::ranges::copy(images_of(joined_with_images(obstacle, cell), cell, periods * cell.extent()),
                      std::back_inserter(placed));
  }
  return placed;
}

double obstacle_area(const Container& container) {
  const Domain box = container.filled_bounds();
  double area = 0;
  for (const Obstacle& obstacle : placed_obstacles(container)) {
    const Box inside = common(obstacle.bounds(), {box.low, box.high});
    if (squared_gap(inside, inside) > 0) continue;
    Vec3 extent = inside.extent();
    if (box.dim == 2) extent.z = 1;
    const double roundness = obstacle.kind == ObstacleKind::sphere     ? std::numbers::pi / 6
                             : obstacle.kind == ObstacleKind::cylinder ? std::numbers::pi / 4
                                                                       : 1;
    for (int axis = 0; axis < box.dim; ++axis) {
      const int faces =
          int{inside.low[axis] > box.low[axis]} + int{inside.high[axis] < box.high[axis]};
      area += roundness * faces * extent[(axis + 1) % 3] * extent[(axis + 2) % 3];
    }
  }
  if (!container.fixed) return area;
  for (const Grain& grain : container.fixed->bodies)
    area += box.dim * grain_volume(2 * grain.radius, box.dim) / grain.radius;
  return area;
}

std::vector<Triangle> surface_of(const Obstacle& obstacle, const Domain& within, int sides) {
  if (obstacle.solid) {
    std::vector<Triangle> triangles;
    for (const auto& [a, b, c] : obstacle.solid->walls)
      triangles.push_back(flipped({a + obstacle.shift, b + obstacle.shift, c + obstacle.shift}));
    return triangles;
  }
  Container shape{.kind = find_container_kind(obstacle.name()), .bounds = {.dim = within.dim}};
  const auto [low, high] = obstacle.bounds();
  for (int axis = 0; axis < 3; ++axis) {
    shape.bounds.low[axis] = std::isinf(low[axis]) ? within.low[axis] : low[axis];
    shape.bounds.high[axis] = std::isinf(high[axis]) ? within.high[axis] : high[axis];
  }
  return boundary(shape, sides);
}

}  // namespace grainpack
