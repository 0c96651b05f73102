#include "dem/mesh/surface.hpp"

#include <map>
#include <set>
#include <utility>

#include "dem/mesh/box_tree.hpp"
#include "dem/mesh/polygon.hpp"

namespace grainpack {
namespace {

using Loop = std::vector<int>;

/// Strings edges together into loops that pass no vertex twice. A chain whose ends do not meet
/// counts as a loop too.
std::vector<Loop> trace_loops(const Surface& surface, const std::vector<int>& edges) {
  std::map<int, std::vector<int>> links;
  for (const int edge : edges) {
    links[surface.tail(edge)].push_back(surface.head(edge));
    links[surface.head(edge)].push_back(surface.tail(edge));
  }
  std::vector<Loop> loops;
  const auto walk_from = [&](int start) {
    Loop path{start};
    std::map<int, std::size_t> place{{start, 0}};
    while (!links[path.back()].empty()) {
      const int next = links[path.back()].back();
      links[path.back()].pop_back();
      links[next].erase(std::ranges::find(links[next], path.back()));
      if (place.emplace(next, path.size()).second) {
        path.push_back(next);
        continue;
      }
      loops.emplace_back(path.begin() + place[next], path.end());
      for (; path.back() != next; path.pop_back()) place.erase(path.back());
    }
    if (path.size() >= 3) loops.push_back(path);
  };
  // Chains are walked first, from an end, so that they stay whole.
  for (const auto& [vertex, others] : links) {
    if (others.size() % 2 == 1) walk_from(vertex);
  }
  for (const auto& [vertex, others] : links) {
    if (!others.empty()) walk_from(vertex);
  }
  return loops;
}

/// Whether a patch lies in the plane of its outline. No one face gives that plane well enough.
bool is_flat(const Surface& surface, const std::vector<int>& patch, const Loop& outline) {
  const auto corner = [&](std::size_t i) { return surface.vertices[outline[i]]; };
  Vec3 area;
  for (std::size_t i = 2; i < outline.size(); ++i) {
    area = area + area_vector({corner(0), corner(i - 1), corner(i)});
  }
  const Vec3 normal = normalized(area);
  return std::ranges::all_of(patch, [&](int face) {
    return std::ranges::all_of(surface.faces[face], [&](int vertex) {
      return std::abs(dot(surface.vertices[vertex] - corner(0), normal)) <= 10 * surface.tolerance;
    });
  });
}

Loop sorted(Loop loop) {
  std::ranges::sort(loop);
  return loop;
}

/// The loops of open edges, and the outlines of the smooth patches that have several: the end face
/// of a tube, or a wall with a hole.
std::vector<Loop> find_rims(const Surface& surface) {
  std::vector<int> open_edges;
  for (int edge = 0; edge < std::ssize(surface.twin); ++edge) {
    if (surface.twin[edge] == Surface::open_edge) open_edges.push_back(edge);
  }
  std::vector<Loop> loops = trace_loops(surface, open_edges);

  std::set<Loop> spanned;
  std::vector<int> patch_of(surface.faces.size(), -1);
  for (const std::vector<int>& patch : surface.smooth_patches()) {
    for (const int face : patch) patch_of[face] = patch.front();
    std::vector<int> outline;
    for (const int face : patch) {
      for (int edge = 3 * face; edge < 3 * face + 3; ++edge) {
        const int twin = surface.twin[edge];
        if (twin < 0 || patch_of[twin / 3] != patch.front()) outline.push_back(edge);
      }
    }
    const std::vector<Loop> rims = trace_loops(surface, outline);
    if (rims.size() > 1) loops.insert(loops.end(), rims.begin(), rims.end());
    if (rims.size() == 1 && is_flat(surface, patch, rims.front()))
      spanned.insert(sorted(rims.front()));
  }

  std::vector<Loop> rims;
  for (Loop& loop : loops) {
    if (spanned.insert(sorted(loop)).second) rims.push_back(std::move(loop));
  }
  return rims;
}

/// The cap gets vertices of its own, so that the wall's faces stay each other's neighbours.
void add_cap(Surface& surface, const Polygon& outline, int number) {
  const int first = static_cast<int>(surface.vertices.size());
  surface.vertices.insert(surface.vertices.end(), outline.begin(), outline.end());
  for (const auto& [a, b, c] : triangulate(outline)) {
    const double area = norm(area_vector({outline[a], outline[b], outline[c]}));
    if (area < surface.tolerance * surface.tolerance) continue;
    surface.faces.push_back({first + a, first + b, first + c});
    surface.cap.push_back(number);
  }
}

}  // namespace

void cap_rims(Surface& surface) {
  int number = box_caps;
  for (const Loop& rim : find_rims(surface)) {
    Polygon outline;
    for (const int vertex : rim) outline.push_back(surface.vertices[vertex]);
    add_cap(surface, outline, number++);
  }
  if (number > box_caps) surface.pair_edges();
}

void cap_with_box(Surface& surface) {
  Box box;
  for (int face = 0; face < surface.face_count(); ++face) box.include(surface.triangle(face));
  for (int number = 0; number < box_caps; ++number) {
    const int axis = number / 2;
    Polygon outline{box.low, box.low, box.high, box.high};
    outline[1][(axis + 1) % 3] = box.high[(axis + 1) % 3];
    outline[3][(axis + 1) % 3] = box.low[(axis + 1) % 3];
    for (Vec3& corner : outline) corner[axis] = (number % 2 == 0 ? box.low : box.high)[axis];
    add_cap(surface, outline, number);
  }
  surface.pair_edges();
}

}  // namespace grainpack
