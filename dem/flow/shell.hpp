// A closed surface whose triangles share their corners.
#pragma once

#include <array>
#include <vector>

#include "dem/mesh/box_tree.hpp"

namespace grainpack {

struct Shell {
  using Face = std::array<int, 3>;

  std::vector<Vec3> vertices;
  /// With their fronts outward. Each edge runs once in each sense.
  std::vector<Face> faces;

  Triangle triangle(const Face& face) const {
    return {vertices[face[0]], vertices[face[1]], vertices[face[2]]};
  }
  /// The place of the new vertex.
  int add(Vec3 vertex) {
    vertices.push_back(vertex);
    return static_cast<int>(vertices.size()) - 1;
  }
  Box bounds() const;
  double volume() const;
};

/// Triangles that share their corners exactly. Those with two equal corners are left out.
Shell welded(const std::vector<Triangle>& triangles);

/// Rings of equally many points, from one pole to the other. They run anticlockwise as seen from
/// the last.
Shell lofted(Vec3 first_pole, const std::vector<std::vector<Vec3>>& rings, Vec3 last_pole);

/// Keeps what lies in the cell along its periodic axes, and closes the cuts with flat faces.
/// Vertices within `clearance` of a face of the cell are first moved that far from it, so that the
/// cut leaves no sliver.
void cut_to_cell(Shell& shell, const Domain& cell, double clearance);

}  // namespace grainpack
