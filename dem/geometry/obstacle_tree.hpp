// A container's spheres, cylinders and boxes, as kernels see them.
#pragma once

#include "dem/geometry/obstacle.hpp"

namespace grainpack {

/// An obstacle, or a box round those that follow it up to `next`. So a walk needs no stack.
struct ObstacleNode {
  Box core;
  double radius = 0;
  int next = 0;
  /// Of a fixed grain: its place among them, and its batch. Both are -1 for anything else.
  int grain = -1;
  int batch = -1;

  /// From a point, and negative inside. The normal points out of the obstacle.
  LM_HOST_DEVICE double distance_from(Vec3 point, Vec3& normal) const {
    Vec3 out;
    double shallowest = -infinity;
    for (int axis = 0; axis < 3; ++axis) {
      const double below = core.low[axis] - point[axis];
      const double above = point[axis] - core.high[axis];
      const double sense = above > below ? 1 : -1;
      const double beyond = std::max(below, above);
      out[axis] = sense * std::max(beyond, 0.0);
      if (beyond > shallowest) normal = sense * unit_vector(axis);
      shallowest = std::max(shallowest, beyond);
    }
    if (shallowest <= 0) return shallowest - radius;
    const double length = norm(out);
    normal = (1 / length) * out;
    return length - radius;
  }
};

/// The places in a tree of the obstacles that are nearest to a point, among those within a reach.
class NearObstacles {
 public:
  /// A row of the linear model has room for so many, beside all other walls.
  static constexpr int capacity = 8;

  LM_HOST_DEVICE NearObstacles(View<const ObstacleNode> tree, Vec3 point, double reach) {
    for (int place = 0; place < tree.size;) {
      const ObstacleNode& node = tree[place];
      const double squared = squared_gap(node.core, {point, point});
      const bool is_near = squared <= (reach + node.radius) * (reach + node.radius);
      if (is_near && node.next == place + 1) add(place, std::sqrt(squared) - node.radius);
      place = is_near ? place + 1 : node.next;
    }
  }

  LM_HOST_DEVICE int count() const { return count_; }
  LM_HOST_DEVICE int operator[](int k) const { return places_[k]; }

 private:
  LM_HOST_DEVICE void add(int place, double distance) {
    int slot = count_ < capacity ? count_ : 0;
    for (int k = 1; k < capacity && count_ == capacity; ++k)
      slot = distances_[k] > distances_[slot] ? k : slot;
    if (count_ == capacity && distance >= distances_[slot]) return;
    places_[slot] = place;
    distances_[slot] = static_cast<float>(distance);
    count_ += count_ < capacity ? 1 : 0;
  }

  std::array<int, capacity> places_;
  std::array<float, capacity> distances_;
  int count_ = 0;
};

}  // namespace grainpack
