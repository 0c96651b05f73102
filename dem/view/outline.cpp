#include "dem/view/camera.hpp"

#include <algorithm>

namespace grainpack {
namespace {

using Corner = std::array<double, 3>;

struct Edge {
  /// The lesser first, so that both triangles at an edge name it alike.
  std::pair<Corner, Corner> ends;
  Vec3 normal;
};

std::vector<Edge> sorted_edges(const std::vector<Triangle>& triangles) {
  const auto corner = [](Vec3 v) { return Corner{v.x, v.y, v.z}; };
  std::vector<Edge> edges;
  for (const Triangle& triangle : triangles) {
    const Vec3 normal = normalized(area_vector(triangle));
    for (int k = 0; k < 3; ++k) {
      edges.push_back({std::minmax(corner(triangle[k]), corner(triangle[(k + 1) % 3])), normal});
    }
  }
  std::ranges::stable_sort(edges, {}, &Edge::ends);
  return edges;
}

}  // namespace

std::vector<Segment> outline(const std::vector<Triangle>& surface, int dim, Vec3 toward) {
  // About 30 degrees.
  constexpr double crease_cosine = 0.87;
  const std::vector<Edge> edges = sorted_edges(surface);
  // A face that is seen edge-on must not turn to the viewer by rounding.
  const auto is_front = [&](Vec3 normal) { return dot(normal, toward) > 1e-9; };
  std::vector<Segment> lines;
  for (std::size_t k = 0; k < edges.size(); ++k) {
    const Edge& edge = edges[k];
    // A mesh may have been cut into pieces that share no corners, so only in 2D is a lone edge a
    // rim.
    bool drawn = dim == 2;
    bool in_front = is_front(edge.normal);
    if (k + 1 < edges.size() && edges[k + 1].ends == edge.ends) {
      const Vec3 other = edges[++k].normal;
      drawn = dot(edge.normal, other) < crease_cosine || in_front != is_front(other);
      in_front = in_front || is_front(other);
    }
    const auto& [from, to] = edge.ends;
    if (drawn) lines.push_back({{from[0], from[1], from[2]}, {to[0], to[1], to[2]}, in_front});
  }
  return lines;
}

}  // namespace grainpack
