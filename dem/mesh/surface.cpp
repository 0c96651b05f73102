#include "dem/mesh/surface.hpp"

#include <cstdint>
#include <unordered_map>
#include <utility>

#include "dem/mesh/disjoint_sets.hpp"

namespace grainpack {
namespace {

/// Over a mesh's diagonal. A wider tolerance would blur its details.
constexpr double widest_tolerance = 3e-5;

/// Numbers points, giving the same number to those within the tolerance of an earlier one.
class VertexGrid {
 public:
  VertexGrid(Surface& surface, Vec3 low) : surface_(surface), low_(low) {}

  int number(Vec3 point) {
    const double tolerance = surface_.tolerance;
    const Cell first = cell(point, -tolerance);
    const Cell last = cell(point, tolerance);
    for (auto x = first[0]; x <= last[0]; ++x) {
      for (auto y = first[1]; y <= last[1]; ++y) {
        for (auto z = first[2]; z <= last[2]; ++z) {
          for (auto [at, end] = cells_.equal_range(key({x, y, z})); at != end; ++at) {
            if (norm(surface_.vertices[at->second] - point) <= tolerance) return at->second;
          }
        }
      }
    }
    surface_.vertices.push_back(point);
    return cells_.emplace(key(cell(point, 0)), surface_.vertices.size() - 1)->second;
  }

 private:
  using Cell = std::array<std::uint64_t, 3>;

  Cell cell(Vec3 point, double shift) const {
    Cell index{};
    for (int axis = 0; axis < 3; ++axis) {
      const double steps = (point[axis] - low_[axis] + shift) / surface_.tolerance;
      index[axis] = std::lround(steps / 32);
    }
    return index;
  }
  static std::uint64_t key(const Cell& index) { return index[0] << 42 | index[1] << 21 | index[2]; }

  Surface& surface_;
  Vec3 low_;
  std::unordered_multimap<std::uint64_t, int> cells_;
};

/// The vertices that lie partway along open edges, as pairs of distance and vertex for each edge.
using Junctions = std::unordered_map<int, std::vector<std::pair<double, int>>>;

Junctions find_t_junctions(const Surface& surface) {
  std::vector<int> edges;
  std::vector<int> ends;
  for (int edge = 0; edge < std::ssize(surface.twin); ++edge) {
    if (surface.twin[edge] != Surface::open_edge) continue;
    edges.push_back(edge);
    ends.insert(ends.end(), {surface.tail(edge), surface.head(edge)});
  }
  std::ranges::sort(ends);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  std::vector<Box> points(ends.size());
  for (std::size_t i = 0; i < ends.size(); ++i) points[i].include(surface.vertices[ends[i]]);
  const BoxTree tree = build_tree(points);

  Junctions junctions;
  const double limit = surface.tolerance * surface.tolerance;
  for (const int edge : edges) {
    const Vec3 from = surface.vertices[surface.tail(edge)];
    const Vec3 to = surface.vertices[surface.head(edge)];
    walk_near(view_of(tree.nodes), box_of({from, to, to}), limit, [&](int place) {
      const int vertex = ends[tree.order[place]];
      const Vec3 foot = closest_on_segment(from, to, surface.vertices[vertex]);
      if (foot != from && foot != to && vertex != surface.head(edge) &&
          squared_distance(foot, surface.vertices[vertex]) <= limit) {
        junctions[edge].emplace_back(norm(foot - from), vertex);
      }
    });
  }
  return junctions;
}

/// Replaces each face that has junctions by a fan about its centroid.
void mend_t_junctions(Surface& surface) {
  Junctions junctions = find_t_junctions(surface);
  if (junctions.empty()) return;
  std::vector<std::array<int, 3>> faces;
  for (int face = 0; face < surface.face_count(); ++face) {
    std::vector<int> outline;
    for (int edge = 3 * face; edge < 3 * face + 3; ++edge) {
      outline.push_back(surface.tail(edge));
      if (!junctions.contains(edge)) continue;
      std::ranges::sort(junctions[edge]);
      for (const auto& junction : junctions[edge]) outline.push_back(junction.second);
    }
    if (outline.size() == 3) {
      faces.push_back(surface.faces[face]);
      continue;
    }
    const int hub = static_cast<int>(surface.vertices.size());
    surface.vertices.push_back(centroid(surface.triangle(face)));
    for (std::size_t i = 0; i < outline.size(); ++i) {
      faces.push_back({outline[i], outline[(i + 1) % outline.size()], hub});
    }
  }
  surface.faces = std::move(faces);
  surface.pair_edges();
}

}  // namespace

void Surface::for_each_shared_edge(const std::function<void(std::span<const int>)>& visit) const {
  std::vector<std::pair<std::uint64_t, int>> edges(3 * faces.size());
  for (int edge = 0; edge < std::ssize(edges); ++edge) {
    const std::uint64_t least = std::min(tail(edge), head(edge));
    edges[edge] = {least << 32 | std::max(tail(edge), head(edge)), edge};
  }
  std::ranges::stable_sort(edges, {}, &std::pair<std::uint64_t, int>::first);
  std::vector<int> group;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    group.push_back(edges[i].second);
    if (i + 1 < edges.size() && edges[i + 1].first == edges[i].first) continue;
    visit(group);
    group.clear();
  }
}

void Surface::pair_edges() {
  twin.assign(3 * faces.size(), branching_edge);
  for_each_shared_edge([&](std::span<const int> edges) {
    if (edges.size() == 1) twin[edges[0]] = open_edge;
    if (edges.size() != 2) return;
    twin[edges[0]] = edges[1];
    twin[edges[1]] = edges[0];
  });
}

std::vector<std::vector<int>> Surface::smooth_patches() const {
  std::vector<Vec3> normals(faces.size());
  for (int face = 0; face < face_count(); ++face) {
    normals[face] = normalized(area_vector(triangle(face)));
  }
  DisjointSets patches(faces.size());
  for (int edge = 0; edge < std::ssize(twin); ++edge) {
    if (twin[edge] < edge) continue;
    const double cosine = dot(normals[edge / 3], normals[twin[edge] / 3]);
    if ((wound_alike(edge) ? cosine : -cosine) > sharp_cosine) {
      patches.join(edge / 3, twin[edge] / 3);
    }
  }
  return patches.sets();
}

std::vector<bool> Surface::watertight_faces() const {
  const int leak = face_count();
  DisjointSets shells(leak + 1);
  for (int edge = 0; edge < std::ssize(twin); ++edge) {
    shells.join(edge / 3, twin[edge] < 0 ? leak : twin[edge] / 3);
  }
  std::vector<bool> watertight(faces.size());
  for (int face = 0; face < leak; ++face) watertight[face] = shells.find(face) != shells.find(leak);
  return watertight;
}

double tolerance_for(const Box& box) {
  // Seven digits count for less far from the origin.
  const double size = norm(box.extent());
  return std::clamp(2e-7 * norm(box.centre()), 1e-6 * size, widest_tolerance * size);
}

std::optional<double> tolerance_for_decimals(const std::vector<Triangle>& triangles) {
  const auto rounded_to = [&](double step) {
    return std::ranges::all_of(triangles, [&](const Triangle& t) {
      for (int i = 0; i < 9; ++i) {
        if (std::abs(std::remainder(t[i / 3][i % 3], step)) > step / 100) return false;
      }
      return true;
    });
  };
  const Box box = box_of(triangles);
  const double widest = widest_tolerance * norm(box.extent());
  // Rounding can put a corner two steps off the plane of three others.
  double step = std::pow(10, std::ceil(std::log10(tolerance_for(box) / 2)));
  if (!rounded_to(step)) return std::nullopt;
  while (step <= 3 * widest && rounded_to(10 * step)) step *= 10;
  // Still rounder numbers are a designer's, and exact.
  return step <= 3 * widest ? std::optional(std::min(2 * step, widest)) : std::nullopt;
}

Surface weld(const std::vector<Triangle>& triangles, double tolerance) {
  Surface surface{.tolerance = tolerance};
  VertexGrid grid(surface, box_of(triangles).low);
  for (const Triangle& t : triangles) {
    std::array face{grid.number(t.a), grid.number(t.b), grid.number(t.c)};
    // Winding is never relied on, so duplicates can be made to look alike.
    std::ranges::sort(face);
    surface.faces.push_back(face);
    if (thinner_than(surface.triangle(surface.face_count() - 1), surface.tolerance)) {
      surface.faces.pop_back();
    }
  }
  std::ranges::stable_sort(surface.faces);
  surface.faces.erase(std::unique(surface.faces.begin(), surface.faces.end()), surface.faces.end());
  surface.pair_edges();
  mend_t_junctions(surface);
  surface.cap.assign(surface.faces.size(), -1);
  return surface;
}

}  // namespace grainpack
