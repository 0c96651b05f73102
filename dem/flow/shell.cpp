#include "dem/flow/shell.hpp"

#include <map>
#include <utility>

#include "dem/mesh/polygon.hpp"

namespace grainpack {
namespace {

/// `next` leads along the edges that have lost the face on their left.
void close_loops(Shell& shell, std::map<int, int> next) {
  while (!next.empty()) {
    std::vector<int> loop;
    Polygon polygon;
    for (auto step = next.begin(); step != next.end();) {
      const auto [from, to] = *step;
      next.erase(step);
      loop.push_back(from);
      polygon.push_back(shell.vertices[from]);
      step = next.find(to);
    }
    for (const auto& [a, b, c] : triangulate(polygon))
      shell.faces.push_back({loop[a], loop[b], loop[c]});
  }
}

/// Removes what lies beyond `level` along an axis, in the direction of `sense`.
void cut_at(Shell& shell, int axis, double level, double sense, double clearance) {
  const auto beyond = [&](int vertex) { return sense * (shell.vertices[vertex][axis] - level); };
  const Box box = shell.bounds();
  if (std::max(sense * (box.low[axis] - level), sense * (box.high[axis] - level)) <= 0) return;
  for (Vec3& vertex : shell.vertices) {
    if (std::abs(vertex[axis] - level) < clearance)
      vertex[axis] = level + std::copysign(clearance, vertex[axis] - level);
  }
  std::map<std::pair<int, int>, int> cuts;
  const auto cut = [&](int kept, int lost) {
    const auto [found, is_new] = cuts.try_emplace({kept, lost});
    if (is_new) {
      const Vec3 from = shell.vertices[kept];
      const double share = beyond(kept) / (beyond(kept) - beyond(lost));
      Vec3 point = from + share * (shell.vertices[lost] - from);
      point[axis] = level;
      found->second = shell.add(point);
    }
    return found->second;
  };
  std::map<int, int> rim;
  for (const Shell::Face& face : std::exchange(shell.faces, {})) {
    std::array<int, 4> part{};
    int corners = 0;
    int exit = -1;
    int entry = -1;
    for (int k = 0; k < 3; ++k) {
      const int from = face[k];
      const int to = face[(k + 1) % 3];
      if (beyond(from) < 0) part[corners++] = from;
      if (beyond(from) < 0 && beyond(to) > 0) part[corners++] = exit = cut(from, to);
      if (beyond(from) > 0 && beyond(to) < 0) part[corners++] = entry = cut(to, from);
    }
    for (int k = 2; k < corners; ++k) shell.faces.push_back({part[0], part[k - 1], part[k]});
    if (exit >= 0) rim[entry] = exit;
  }
  close_loops(shell, std::move(rim));
}

}  // namespace

Box Shell::bounds() const {
  Box box;
  for (const Vec3 vertex : vertices) box.include(vertex);
  return box;
}

double Shell::volume() const {
  double sum = 0;
  for (const Face& face : faces) sum += dot(area_vector(triangle(face)), vertices[face[0]]) / 3;
  return sum;
}

Shell welded(const std::vector<Triangle>& triangles) {
  Shell shell;
  std::map<std::array<double, 3>, int> places;
  const auto place = [&](Vec3 corner) {
    const auto [found, is_new] = places.try_emplace({corner.x, corner.y, corner.z});
    if (is_new) found->second = shell.add(corner);
    return found->second;
  };
  for (const auto& [a, b, c] : triangles) {
    if (a != b && b != c && c != a) shell.faces.push_back({place(a), place(b), place(c)});
  }
  return shell;
}

Shell lofted(Vec3 first_pole, const std::vector<std::vector<Vec3>>& rings, Vec3 last_pole) {
  Shell shell;
  for (const std::vector<Vec3>& ring : rings)
    shell.vertices.insert(shell.vertices.end(), ring.begin(), ring.end());
  const int sides = static_cast<int>(rings.front().size());
  const int last = static_cast<int>(shell.vertices.size()) - sides;
  const int bottom = shell.add(first_pole);
  const int top = shell.add(last_pole);
  for (int side = 0; side < sides; ++side) {
    const int next = (side + 1) % sides;
    shell.faces.push_back({bottom, next, side});
    for (int ring = 0; ring < last; ring += sides) {
      shell.faces.push_back({ring + side, ring + next, ring + sides + next});
      shell.faces.push_back({ring + side, ring + sides + next, ring + sides + side});
    }
    shell.faces.push_back({top, last + side, last + next});
  }
  return shell;
}

void cut_to_cell(Shell& shell, const Domain& cell, double clearance) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!cell.periodic[axis]) continue;
    cut_at(shell, axis, cell.low[axis], -1, clearance);
    cut_at(shell, axis, cell.high[axis], 1, clearance);
  }
}

}  // namespace grainpack
