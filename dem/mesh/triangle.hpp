#pragma once

#include <algorithm>

#include "dem/model/vec3.hpp"

namespace grainpack {

struct Triangle {
  Vec3 a;
  Vec3 b;
  Vec3 c;

  constexpr Vec3 operator[](int corner) const { return corner == 0 ? a : corner == 1 ? b : c; }
  bool operator==(const Triangle&) const = default;
};

/// The normal of the front, where the corners run anticlockwise, times the area.
constexpr Vec3 area_vector(const Triangle& t) { return 0.5 * cross(t.b - t.a, t.c - t.a); }
constexpr Vec3 centroid(const Triangle& t) { return t.a + (1.0 / 3) * (t.b - t.a + (t.c - t.a)); }
constexpr Triangle flipped(const Triangle& t) { return {t.a, t.c, t.b}; }

constexpr double squared_distance(Vec3 a, Vec3 b) { return dot(a - b, a - b); }

/// Zero for zero.
LM_HOST_DEVICE inline Vec3 normalized(Vec3 a) {
  const double length = norm(a);
  return length > 0 ? (1 / length) * a : a;
}

inline bool thinner_than(const Triangle& t, double width) {
  const double longest = std::max({norm(t.b - t.a), norm(t.c - t.b), norm(t.a - t.c)});
  return 2 * norm(area_vector(t)) <= width * longest;
}

LM_HOST_DEVICE inline Vec3 closest_on_segment(Vec3 from, Vec3 to, Vec3 point) {
  const Vec3 edge = to - from;
  const double along = dot(point - from, edge);
  if (along <= 0) return from;
  if (along >= dot(edge, edge)) return to;
  return from + (along / dot(edge, edge)) * edge;
}

/// The triangle's nearest point, on its face, an edge or a corner. It may be degenerate.
LM_HOST_DEVICE inline Vec3 closest_point(const Triangle& t, Vec3 point) {
  const Vec3 ab = t.b - t.a;
  const Vec3 ac = t.c - t.a;
  const Vec3 normal = cross(ab, ac);
  // Below this sine the normal is mostly rounding, and the edges are as good as the face.
  constexpr double least_sine = 1e-9;
  if (dot(normal, normal) > least_sine * least_sine * dot(ab, ab) * dot(ac, ac) &&
      dot(cross(ab, point - t.a), normal) >= 0 && dot(cross(point - t.a, ac), normal) >= 0 &&
      dot(cross(t.c - t.b, point - t.b), normal) >= 0) {
    return point - (dot(point - t.a, normal) / dot(normal, normal)) * normal;
  }
  const auto nearer = [&](Vec3 p, Vec3 q) {
    return squared_distance(q, point) < squared_distance(p, point) ? q : p;
  };
  return nearer(nearer(closest_on_segment(t.a, t.b, point), closest_on_segment(t.b, t.c, point)),
                closest_on_segment(t.c, t.a, point));
}

}  // namespace grainpack
