// Loose triangles made into a surface that knows its neighbours.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "dem/mesh/box_tree.hpp"

namespace grainpack {

/// Of 35 degrees: a chamfer is sharp, and a circle of twelve sides is smooth.
inline constexpr double sharp_cosine = 0.82;

/// Caps numbered below this are the faces of the bounding box.
inline constexpr int box_caps = 6;

/// Edge `3 * f + k` runs from corner k of face f to the next corner.
struct Surface {
  static constexpr int open_edge = -1;
  static constexpr int branching_edge = -2;

  /// Points that are closer than this count as one.
  double tolerance = 0;
  std::vector<Vec3> vertices;
  std::vector<std::array<int, 3>> faces;
  /// For each face, the number of the cap that it belongs to, or -1 for the user's own.
  std::vector<int> cap;
  /// For each edge, the same edge in the one other face that has it, or a constant from above.
  std::vector<int> twin;

  /// How uneven a plane may be in a file with few digits, such as hundredths on a part of 100.
  double roughness() const { return 100 * tolerance; }
  int face_count() const { return static_cast<int>(faces.size()); }
  int tail(int edge) const { return faces[edge / 3][edge % 3]; }
  int head(int edge) const { return faces[edge / 3][(edge + 1) % 3]; }
  /// Whether the two faces at an edge have their fronts on the same side.
  bool wound_alike(int edge) const { return tail(edge) == head(twin[edge]); }
  Triangle triangle(int face) const {
    return {vertices[faces[face][0]], vertices[faces[face][1]], vertices[faces[face][2]]};
  }

  /// Calls `visit` with each group of edges that join the same two vertices.
  void for_each_shared_edge(const std::function<void(std::span<const int>)>& visit) const;
  /// Sets `twin` from `faces`.
  void pair_edges();
  /// The faces of each patch, a stretch of surface with no sharp edge across it.
  std::vector<std::vector<int>> smooth_patches() const;
  /// Whether each face belongs to a shell whose every edge has a twin.
  std::vector<bool> watertight_faces() const;
};

/// The tolerance for a mesh in this box that was saved with seven digits or more.
double tolerance_for(const Box& box);

/// A wider one, if the coordinates were rounded to so few decimals that they need it.
std::optional<double> tolerance_for_decimals(const std::vector<Triangle>& triangles);

/// Merges close vertices, drops duplicate and degenerate triangles, and mends T-junctions.
Surface weld(const std::vector<Triangle>& triangles, double tolerance);

}  // namespace grainpack
