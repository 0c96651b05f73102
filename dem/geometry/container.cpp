#include "dem/geometry/container.hpp"

#include <algorithm>
#include <numbers>

#include "dem/mesh/cavity.hpp"

namespace grainpack {

bool Container::has_caps() const { return cavity && !cavity->openings.empty(); }

Domain Container::filled_bounds() const {
  Domain filled = bounds;
  if (fill_height) filled.high[up] = std::min(bounds.high[up], bounds.low[up] + *fill_height);
  return filled;
}

std::span<const Obstacle> Container::listed_obstacles() const {
  return obstacles ? obstacles->list : std::span<const Obstacle>();
}

bool Container::has_mesh_obstacles() const {
  return std::ranges::count(listed_obstacles(), ObstacleKind::mesh, &Obstacle::kind) > 0;
}

double Container::volume() const {
  return has_obstacles() ? std::max(gross_volume() - obstacle_volume(*this), 0.0) : gross_volume();
}

double Container::gross_volume() const {
  if (cavity) return cavity->volume;
  const Vec3 extent = bounds.extent();
  const int round = round_axes();
  double whole = extent.x * extent.y * (dim() == 3 ? extent.z : 1);
  if (round > 0) whole *= std::numbers::pi / (2 * round);
  if (!fill_height) return whole;
  const double height = std::min(*fill_height / extent[up], 1.0);
  return whole * (up < round ? round_share_below(height, round) : height);
}

Container moved(Container container, Vec3 shift) {
  container.bounds.low = container.bounds.low + shift;
  container.bounds.high = container.bounds.high + shift;
  std::vector<Obstacle> obstacles;
  for (const Obstacle& obstacle : container.listed_obstacles())
    obstacles.push_back(moved(obstacle, shift));
  return with_obstacles(std::move(container), std::move(obstacles));
}

Container filled_to(Container container, std::optional<double> height) {
  container.fill_height = height;
  if (container.cavity) {
    const int up = container.up;
    auto cavity = std::make_shared<Cavity>(*container.cavity);
    cavity->volume = volume_below(*cavity, up, height.value_or(container.bounds.extent()[up]));
    container.cavity = std::move(cavity);
  }
  return container;
}

double height_for_volume(const Container& container, double volume) {
  double low = 0;
  double high = container.bounds.extent()[container.up];
  for (int halving = 0; halving < 20; ++halving) {
    const double middle = (low + high) / 2;
    (filled_to(container, middle).volume() < volume ? low : high) = middle;
  }
  return high;
}

}  // namespace grainpack
