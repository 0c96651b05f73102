// Loose triangles made into a surface that knows its neighbours.
#pragma once

#include <array>
#include <vector>

#include "dem/mesh/triangle.hpp"

namespace grainpack {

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

  int face_count() const { return static_cast<int>(faces.size()); }
  int tail(int edge) const { return faces[edge / 3][edge % 3]; }
  int head(int edge) const { return faces[edge / 3][(edge + 1) % 3]; }
  /// Whether the two faces at an edge have their fronts on the same side.
  bool wound_alike(int edge) const { return tail(edge) == head(twin[edge]); }
  Triangle triangle(int face) const {
    return {vertices[faces[face][0]], vertices[faces[face][1]], vertices[faces[face][2]]};
  }

  /// Sets `twin` from `faces`.
  void pair_edges();
  /// The faces of each patch, a stretch of surface with no sharp edge across it.
  std::vector<std::vector<int>> smooth_patches() const;
  /// Whether each face belongs to a shell whose every edge has a twin.
  std::vector<bool> watertight_faces() const;
};

/// Merges close vertices, drops duplicate and degenerate triangles, and mends T-junctions.
Surface weld(const std::vector<Triangle>& triangles);

/// Closes whatever may be an opening. Too many caps do no harm: those that turn out to lie within a
/// region, outside all regions or on a wall are dropped later.
/// Caps numbered below this are the faces of the bounding box.
inline constexpr int box_caps = 6;

/// Spans the loops of open edges, and the sharp rims where a thick wall ends.
void cap_rims(Surface& surface);

/// Adds the faces of the bounding box, for openings that have no rim: rounded lips, troughs, and
/// boxes built of separate plates.
void cap_with_box(Surface& surface);

}  // namespace grainpack
