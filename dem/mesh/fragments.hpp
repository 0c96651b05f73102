// Cuts a surface wherever its parts cross or touch, so that each side of each fragment faces just
// one region of space.
#pragma once

#include <utility>
#include <vector>

#include "dem/mesh/box_tree.hpp"
#include "dem/mesh/surface.hpp"

namespace grainpack {

/// Side `2 * i` is the front of triangle i, and side `2 * i + 1` its back.
struct Fragments {
  double tolerance = 0;
  /// In the tree's order. Where faces lie on top of each other, only the earliest is kept.
  std::vector<Triangle> triangles;
  std::vector<TreeNode> nodes;
  /// As in Surface.
  std::vector<int> cap;
  std::vector<bool> watertight;
  /// Pairs of sides that meet at an edge with nothing between them.
  std::vector<std::pair<int, int>> adjoining;

  int side_count() const { return 2 * static_cast<int>(triangles.size()); }
  /// The side's triangle, turned so that the side is its front.
  Triangle facing(int side) const {
    return side % 2 == 0 ? triangles[side / 2] : flipped(triangles[side / 2]);
  }
};

Fragments cut_into_fragments(const Surface& surface);

}  // namespace grainpack
