// The sides that face the open air are parted at ridges, which are sharp convex edges, into basins.
// A basin that would hold water is a hollow, and its outlines are its mouths.
#include "dem/mesh/mouths.hpp"

#include <numbers>
#include <set>

#include "dem/mesh/disjoint_sets.hpp"
#include "dem/mesh/rims.hpp"

namespace grainpack {
namespace {

/// The fragments that the open air touches, welded, so that parts which only touch or cross become
/// neighbours. Sides are numbered as in Fragments.
struct Skin {
  Surface surface;
  std::vector<bool> in_air;

  Triangle facing(int side) const {
    const Triangle triangle = surface.triangle(side / 2);
    return side % 2 == 0 ? triangle : flipped(triangle);
  }
};

Skin skin_of(const Regions& regions) {
  const Fragments& fragments = regions.fragments();
  const auto in_air = [&](int side) { return regions.region_of(side) == Regions::outside; };
  std::vector<Triangle> triangles;
  for (int front = 0; front < fragments.side_count(); front += 2) {
    if (in_air(front) || in_air(front + 1)) triangles.push_back(fragments.facing(front));
  }
  if (triangles.empty()) return {};
  Skin skin{.surface = weld(triangles, fragments.tolerance)};
  // Welding forgets the winding, so each face asks the fragment that it lies on.
  for (int face = 0; face < skin.surface.face_count(); ++face) {
    const Triangle triangle = skin.surface.triangle(face);
    const Vec3 centre = centroid(triangle);
    double least = infinity;
    int nearest = 0;
    walk_near(view_of(fragments.nodes), {centre, centre}, least, [&](int place) {
      const double gap =
          squared_distance(closest_point(fragments.triangles[place], centre), centre);
      if (gap < least) nearest = place;
      least = std::min(least, gap);
    });
    const bool alike = dot(area_vector(triangle), area_vector(fragments.triangles[nearest])) > 0;
    const int front = 2 * nearest + (alike ? 0 : 1);
    skin.in_air.insert(skin.in_air.end(), {in_air(front), in_air(front ^ 1)});
  }
  return skin;
}

/// The space between two sides that follow each other around an edge.
struct Wedge {
  /// As it runs in the first side. In the second it runs backwards.
  Link edge;
  std::array<int, 2> sides;
  /// Along the first side, and a quarter turn into the wedge. Both are square to the edge.
  Vec3 start;
  Vec3 onward;
  double angle;

  bool is_ridge() const { return angle > std::numbers::pi + std::acos(sharp_cosine); }
};

/// An open edge has one wedge, of a whole turn.
std::vector<Wedge> wedges_around(const Surface& surface, std::span<const int> edges) {
  const Link link{surface.tail(edges[0]), surface.head(edges[0])};
  const Vec3 origin = surface.vertices[link.first];
  const Vec3 axis = normalized(surface.vertices[link.second] - origin);
  std::vector<Wedge> wedges;
  for (const int edge : edges) {
    const Vec3 tip = surface.vertices[surface.faces[edge / 3][(edge + 2) % 3]];
    const Vec3 onward = normalized(cross(axis, tip - origin));
    const int side = 2 * (edge / 3) + (surface.tail(edge) == link.first ? 0 : 1);
    const Vec3 start = cross(onward, axis);
    wedges.push_back({link, {side, side}, start, onward, 0});
    wedges.back().angle = std::atan2(dot(start, wedges[0].onward), dot(start, wedges[0].start));
  }
  std::ranges::stable_sort(wedges, {}, &Wedge::angle);
  const double whole_turn = wedges[0].angle + 2 * std::numbers::pi;
  for (std::size_t i = 0; i < wedges.size(); ++i) {
    const std::size_t next = (i + 1) % wedges.size();
    wedges[i].sides[1] = wedges[next].sides[0] ^ 1;
    wedges[i].angle = (next == 0 ? whole_turn : wedges[next].angle) - wedges[i].angle;
  }
  return wedges;
}

/// Whether most rays from a ridge meet the mesh. From a rim, only those into the mouth do.
bool is_sheltered(const Wedge& ridge, const Surface& surface, const Fragments& fragments) {
  constexpr int rays = 7;
  const Vec3 middle =
      0.5 * (surface.vertices[ridge.edge.first] + surface.vertices[ridge.edge.second]);
  int hits = 0;
  for (int i = 0; i < rays; ++i) {
    const double angle = ridge.angle * (i + 0.5) / rays;
    // The skew keeps the ray out of the planes that a designer would draw.
    const Vec3 direction = normalized(std::cos(angle) * ridge.start +
                                      std::sin(angle) * ridge.onward + 0.01 * probe_direction(0));
    const Hit hit = cast({middle + 8 * fragments.tolerance * direction, direction},
                         view_of(fragments.nodes), view_of(fragments.triangles), 0);
    hits += hit.triangle >= 0 ? 1 : 0;
  }
  return 2 * hits > rays;
}

/// Each runs as the basin's triangles do, so its area vector points out of a hollow.
std::vector<Loop> outlines_of(const std::vector<int>& basin, const Surface& surface) {
  std::set<Link> border;
  for (const int side : basin) {
    for (int edge = 3 * (side / 2); edge < 3 * (side / 2) + 3; ++edge) {
      Link link{surface.tail(edge), surface.head(edge)};
      if (side % 2 == 1) std::swap(link.first, link.second);
      if (border.erase({link.second, link.first}) == 0) border.insert(link);
    }
  }
  std::vector<Loop> loops = trace_loops({border.begin(), border.end()});
  for (Loop& loop : loops) {
    if (!border.contains({loop[0], loop[1]})) std::ranges::reverse(loop);
  }
  return loops;
}

/// Whether a basin lies around the air, as the outside of a pipe does not, and goes deeper than its
/// widest mouth, as a gutter or an inner corner does not.
bool holds_water(const std::vector<int>& basin, const std::vector<Loop>& mouths, const Skin& skin) {
  const Vec3 origin = skin.facing(basin.front()).a;
  double volume = 0;
  Polygon widest;
  for (const Loop& mouth : mouths) {
    const Polygon corners = corners_of(skin.surface, mouth);
    const Vec3 area = spanned_area(corners);
    for (const Vec3 corner : corners) volume += dot(corner - origin, area) / (3.0 * corners.size());
    if (norm(area) > norm(spanned_area(widest))) widest = corners;
  }
  const Vec3 up = normalized(spanned_area(widest));
  double brim = infinity;
  for (const Vec3 corner : widest) brim = std::min(brim, dot(corner - origin, up));
  double bottom = infinity;
  for (const int side : basin) {
    const Triangle t = skin.facing(side);
    volume -= dot(t.a - origin, area_vector(t)) / 3;
    for (int k = 0; k < 3; ++k) bottom = std::min(bottom, dot(t[k] - origin, up));
  }
  return !widest.empty() && volume > 0 && bottom < brim - skin.surface.roughness();
}

std::vector<Polygon> mouths_of(DisjointSets& basins, const Skin& skin) {
  std::vector<Polygon> mouths;
  std::set<Loop> seen;
  for (const std::vector<int>& basin : basins.sets()) {
    if (!skin.in_air[basin.front()]) continue;
    const std::vector<Loop> outlines = outlines_of(basin, skin.surface);
    if (!holds_water(basin, outlines, skin)) continue;
    for (const Loop& loop : outlines) {
      if (seen.insert(sorted(loop)).second) mouths.push_back(corners_of(skin.surface, loop));
    }
  }
  return mouths;
}

}  // namespace

std::array<std::vector<Polygon>, 2> find_mouths(const Regions& regions) {
  const Skin skin = skin_of(regions);
  DisjointSets narrow(skin.in_air.size());
  DisjointSets wide(skin.in_air.size());
  skin.surface.for_each_shared_edge([&](std::span<const int> edges) {
    for (const Wedge& wedge : wedges_around(skin.surface, edges)) {
      const auto [first, second] = wedge.sides;
      if (!skin.in_air[first] || !skin.in_air[second]) continue;
      if (!wedge.is_ridge()) narrow.join(first, second);
      if (!wedge.is_ridge() || is_sheltered(wedge, skin.surface, regions.fragments())) {
        wide.join(first, second);
      }
    }
  });
  return {mouths_of(narrow, skin), mouths_of(wide, skin)};
}

}  // namespace grainpack
