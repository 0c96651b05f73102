#include "dem/view/camera.hpp"

#include <algorithm>
#include <optional>

#include "dem/mesh/box_tree.hpp"

namespace grainpack {
namespace {

using Corner = std::array<double, 3>;

struct Edge {
  /// The lesser first, so that both triangles at an edge name it alike.
  std::pair<Corner, Corner> ends;
  Vec3 normal;
  int triangle;
};

std::vector<Edge> sorted_edges(const std::vector<Triangle>& triangles) {
  const auto corner = [](Vec3 v) { return Corner{v.x, v.y, v.z}; };
  std::vector<Edge> edges;
  for (int place = 0; place < std::ssize(triangles); ++place) {
    const Triangle& triangle = triangles[place];
    const Vec3 normal = normalized(area_vector(triangle));
    for (int k = 0; k < 3; ++k) {
      edges.push_back(
          {std::minmax(corner(triangle[k]), corner(triangle[(k + 1) % 3])), normal, place});
    }
  }
  std::ranges::stable_sort(edges, {}, &Edge::ends);
  return edges;
}

/// Finds the triangle across an edge where a mesh was cut into pieces that share no corners, as at
/// a cap.
class LooseNeighbors {
 public:
  explicit LooseNeighbors(const std::vector<Triangle>& surface) : surface_(surface) {}

  /// Empty at a rim.
  std::optional<Vec3> normal_across(const Segment& edge, int own) {
    if (tree_.nodes.empty()) tree_ = build_tree(surface_);
    // The widest crack that is taken for a joint, over the edge's length.
    constexpr double crack = 0.05;
    double limit = crack * crack * squared_distance(edge.from, edge.to);
    const Vec3 middle = 0.5 * (edge.from + edge.to);
    std::optional<Vec3> normal;
    walk_near(view_of(tree_.nodes), {middle, middle}, limit, [&](int place) {
      const Triangle& other = surface_[tree_.order[place]];
      const double squared = squared_distance(closest_point(other, middle), middle);
      if (tree_.order[place] == own || squared >= limit || area_vector(other) == Vec3{}) return;
      limit = squared;
      normal = normalized(area_vector(other));
    });
    return normal;
  }

 private:
  const std::vector<Triangle>& surface_;
  BoxTree tree_;
};

}  // namespace

std::vector<Segment> outline(const std::vector<Triangle>& surface, int dim, Vec3 toward) {
  // About 30 degrees.
  constexpr double crease_cosine = 0.87;
  const std::vector<Edge> edges = sorted_edges(surface);
  // A face that is seen edge-on must not turn to the viewer by rounding.
  const auto is_front = [&](Vec3 normal) { return dot(normal, toward) > 1e-9; };
  LooseNeighbors loose(surface);
  std::vector<Segment> lines;
  for (std::size_t k = 0; k < edges.size(); ++k) {
    const Edge& edge = edges[k];
    const auto& [from, to] = edge.ends;
    Segment line{{from[0], from[1], from[2]}, {to[0], to[1], to[2]}, is_front(edge.normal)};
    std::optional<Vec3> other;
    if (k + 1 < edges.size() && edges[k + 1].ends == edge.ends) {
      other = edges[++k].normal;
    } else if (dim == 3) {
      other = loose.normal_across(line, edge.triangle);
    }
    if (edge.normal == Vec3{} || other == Vec3{}) continue;
    if (other && dot(edge.normal, *other) >= crease_cosine && line.in_front == is_front(*other))
      continue;
    line.in_front = line.in_front || (other && is_front(*other));
    lines.push_back(line);
  }
  return lines;
}

}  // namespace grainpack
