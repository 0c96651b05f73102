// Rays that know when they cannot be trusted. A mesh has hairline cracks and overlaps, so a ray
// that passes close to an edge proves nothing, and the caller tries another.
#pragma once

#include "dem/mesh/box_tree.hpp"

namespace grainpack {

struct Ray {
  Vec3 origin;
  /// Of unit length, with no component zero.
  Vec3 direction;
  /// The triangle that the origin lies on, if any.
  int source = -1;
};

struct Hit {
  /// -1 if the ray escapes.
  int triangle = -1;
  double distance = infinity;
  bool front = false;
  /// False if moving the triangles by the margin could change the outcome.
  bool certain = true;
};

inline constexpr int probe_directions = 6;

/// Near the axes, which suits a tree of boxes, but along nothing that a designer would draw.
LM_HOST_DEVICE inline Vec3 probe_direction(int index) {
  const Vec3 skew{0.9853, 0.1471, 0.0869};
  const Vec3 turned{skew[index % 3], skew[(index + 1) % 3], skew[(index + 2) % 3]};
  return normalized((index < 3 ? 1.0 : -1.0) * turned);
}

/// How far along the ray it enters the box grown by `margin`, or infinity.
LM_HOST_DEVICE inline double entry(const Box& box, Vec3 origin, Vec3 inverse, double margin) {
  double enter = 0;
  double leave = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = (box.low[axis] - origin[axis] - margin) * inverse[axis];
    const double high = (box.high[axis] - origin[axis] + margin) * inverse[axis];
    enter = std::max(enter, std::min(low, high));
    leave = std::min(leave, std::max(low, high));
  }
  return enter <= leave ? enter : infinity;
}

/// The first triangle on the ray. The triangles are in the tree's order.
LM_HOST_DEVICE inline Hit cast(const Ray& ray, View<const TreeNode> nodes,
                               View<const Triangle> triangles, double margin) {
  const Vec3 d = ray.direction;
  const Vec3 inverse{1 / d.x, 1 / d.y, 1 / d.z};
  Hit hit;
  // The least distance at which the hit, and at which any other triangle, might be met.
  double hit_from = infinity;
  double doubt_from = infinity;
  double limit = std::numeric_limits<double>::max();

  const auto gap = [&](int node) { return entry(nodes[node].box, ray.origin, inverse, margin); };
  walk_tree(nodes, limit, gap, [&](int place) {
    const Triangle& t = triangles[place];
    const Triangle seen{t.a - ray.origin, t.b - ray.origin, t.c - ray.origin};
    Vec3 weight;
    Vec3 depth;
    int left = 0;
    int right = 0;
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3 from = seen[(corner + 1) % 3];
      const Vec3 edge = seen[(corner + 2) % 3] - from;
      weight[corner] = dot(d, cross(from, edge));
      depth[corner] = dot(d, seen[corner]);
      if (weight[corner] * weight[corner] > margin * margin * dot(edge, edge)) {
        ++(weight[corner] > 0 ? left : right);
      }
    }
    if (left > 0 && right > 0) return;
    if (left + right < 3) {
      if (std::max(depth.x, std::max(depth.y, depth.z)) < -margin) return;
      doubt_from = std::min(doubt_from, std::min(depth.x, std::min(depth.y, depth.z)) - margin);
      return;
    }
    if (place == ray.source) return;

    const double total = weight.x + weight.y + weight.z;
    const double distance = dot(weight, depth) / total;
    const double slack = margin * 2 * norm(area_vector(t)) / std::abs(total);
    if (distance < -slack) return;
    if (distance < slack || distance >= hit.distance) {
      doubt_from = std::min(doubt_from, distance - slack);
      return;
    }
    doubt_from = std::min(doubt_from, hit_from);
    hit = {place, distance, total < 0, true};
    hit_from = distance - slack;
    limit = distance;
  });
  hit.certain = doubt_from == infinity || doubt_from > hit.distance;
  return hit;
}

}  // namespace grainpack
