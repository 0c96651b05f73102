#include "dem/mesh/rims.hpp"

#include <map>
#include <set>

namespace grainpack {
namespace {

/// Whether points lie in the plane of a loop. No one face gives that plane well enough.
class LoopPlane {
 public:
  LoopPlane(const Surface& surface, const Loop& loop)
      : surface_(surface),
        origin_(surface.vertices[loop.front()]),
        normal_(normalized(spanned_area(corners_of(surface, loop)))) {}

  bool holds(std::span<const int> vertices) const {
    return std::ranges::all_of(vertices, [&](int vertex) {
      return std::abs(dot(surface_.vertices[vertex] - origin_, normal_)) <= surface_.roughness();
    });
  }

 private:
  const Surface& surface_;
  Vec3 origin_;
  Vec3 normal_;
};

}  // namespace

Polygon corners_of(const Surface& surface, const Loop& loop) {
  Polygon corners;
  for (const int vertex : loop) corners.push_back(surface.vertices[vertex]);
  return corners;
}

Loop sorted(Loop loop) {
  std::ranges::sort(loop);
  return loop;
}

std::vector<Loop> trace_loops(const std::vector<Link>& edges) {
  std::map<int, std::vector<int>> links;
  for (const auto& [from, to] : edges) {
    links[from].push_back(to);
    links[to].push_back(from);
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

std::vector<Rim> find_rims(const Surface& surface) {
  std::vector<Link> open_edges;
  std::map<int, int> open_edges_at;
  for (int edge = 0; edge < std::ssize(surface.twin); ++edge) {
    if (surface.twin[edge] != Surface::open_edge) continue;
    open_edges.emplace_back(surface.tail(edge), surface.head(edge));
    ++open_edges_at[surface.tail(edge)];
    ++open_edges_at[surface.head(edge)];
  }
  std::vector<std::pair<Loop, Rim::Kind>> loops;
  for (const Loop& loop : trace_loops(open_edges)) {
    const bool alone = std::ranges::all_of(loop, [&](int at) { return open_edges_at[at] == 2; });
    loops.emplace_back(loop, alone ? Rim::plain : Rim::branching);
  }

  std::set<Loop> spanned;
  std::vector<int> patch_of(surface.faces.size(), -1);
  for (const std::vector<int>& patch : surface.smooth_patches()) {
    for (const int face : patch) patch_of[face] = patch.front();
    std::vector<Link> edges;
    for (const int face : patch) {
      for (int edge = 3 * face; edge < 3 * face + 3; ++edge) {
        const int twin = surface.twin[edge];
        if (twin >= 0 && patch_of[twin / 3] == patch.front()) continue;
        edges.emplace_back(surface.tail(edge), surface.head(edge));
      }
    }
    const std::vector<Loop> outlines = trace_loops(edges);
    if (outlines.empty()) continue;
    const Loop& outermost = *std::ranges::max_element(outlines, {}, [&](const Loop& loop) {
      return norm(spanned_area(corners_of(surface, loop)));
    });
    const LoopPlane plane(surface, outermost);
    const bool flat =
        std::ranges::all_of(patch, [&](int face) { return plane.holds(surface.faces[face]); });
    // A flat patch, with the caps of its holes, spans its own outline. One more cap would weave in
    // and out of it wherever the file has rounded the corners.
    if (flat) spanned.insert(sorted(outermost));
    if (outlines.size() == 1) continue;
    for (const Loop& outline : outlines) loops.emplace_back(outline, Rim::crease);
  }

  std::vector<Rim> rims;
  for (const auto& [loop, kind] : loops) {
    if (!spanned.insert(sorted(loop)).second) continue;
    const bool flat = LoopPlane(surface, loop).holds(loop);
    rims.push_back({corners_of(surface, loop), flat ? Rim::plain : kind});
  }
  return rims;
}

}  // namespace grainpack
