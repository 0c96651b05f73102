// Beds whose geometry is known, or can be found by trying everything.
#pragma once

#include <random>

#include "dem/job/bodies.hpp"
#include "dem/measure/structure.hpp"

namespace grainpack::test {

inline Container container_of(std::string_view kind, const std::vector<double>& lengths,
                              int dim = 3) {
  Container container{.kind = find_container_kind(kind), .bounds = {.dim = dim}, .up = dim - 1};
  container.kind->build(container, lengths);
  return container;
}

/// From a point to the walls of a container without obstacles.
inline double room_at(const Container& container, Vec3 point) {
  double room = infinity;
  double squared = 0;
  for (int axis = 0; axis < container.dim(); ++axis) {
    if (axis < container.round_axes()) {
      squared += point[axis] * point[axis];
    } else if (!container.bounds.periodic[axis]) {
      room = std::min({room, point[axis] - container.bounds.low[axis],
                       container.bounds.high[axis] - point[axis]});
    }
  }
  if (container.round_axes() > 0)
    room = std::min(room, container.bounds.high.x - std::sqrt(squared));
  if (container.core_diameter > 0)
    room = std::min(room, std::sqrt(squared) - container.core_diameter / 2);
  return room;
}

inline Vec3 point_in(const Domain& box, std::mt19937& random) {
  Vec3 point = box.low;
  for (int axis = 0; axis < box.dim; ++axis)
    point[axis] += std::uniform_real_distribution<double>()(random) * box.extent()[axis];
  return point;
}

/// Tries so many spheres at random, and keeps those that leave `gap` to the walls and to the
/// others.
inline Packing scattered(const Container& container, int tries, double least_radius,
                         double most_radius, unsigned seed, double gap = 0) {
  std::mt19937 random(seed);
  Packing packing{.container = container};
  for (int k = 0; k < tries; ++k) {
    const Grain grain{point_in(container.bounds, random),
                      most_radius - (most_radius - least_radius) * k / tries};
    const auto is_near = [&](const Grain& other) {
      return norm(container.bounds.nearest_image(other.position - grain.position)) <
             other.radius + grain.radius + gap;
    };
    if (room_at(container, grain.position) >= grain.radius + std::max(gap, 0.0) &&
        std::ranges::none_of(packing.grains, is_near))
      packing.grains.push_back(grain);
  }
  return packing;
}

/// A body that is turned at random in the place of each sphere, and that just fits into it.
inline Packing with_shape(Packing packing, const ShapeDefinition& definition, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  packing.shapes = {make_shape(definition, 3)};
  for (const auto& [centre, radius] : packing.grains) {
    const Quaternion turn{normal(random), {normal(random), normal(random), normal(random)}};
    packing.bodies.push_back(
        {{centre, radius / packing.shapes[0]->bounding_radius}, unit_quaternion(turn)});
  }
  set_rows(packing);
  return packing;
}

/// Touching spheres of diameter 1 on a simple cubic lattice from the origin.
inline Packing cubic_block(const Container& container, int across, int layers) {
  Packing packing{.container = container};
  for (int z = 0; z < layers; ++z) {
    for (int y = 0; y < across; ++y) {
      for (int x = 0; x < across; ++x) packing.grains.push_back({{x + 0.5, y + 0.5, z + 0.5}, 0.5});
    }
  }
  return packing;
}

}  // namespace grainpack::test
