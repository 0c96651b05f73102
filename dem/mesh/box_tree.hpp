// A bounding-volume tree, and the one walk that all its queries share.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "dem/mesh/triangle.hpp"

namespace grainpack {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// An axis-aligned box, empty at first.
struct Box {
  Vec3 low{infinity, infinity, infinity};
  Vec3 high{-infinity, -infinity, -infinity};

  constexpr void include(const Box& other) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }
  constexpr void include(Vec3 point) { include(Box{point, point}); }
  constexpr void include(const Triangle& triangle) {
    for (int corner = 0; corner < 3; ++corner) include(triangle[corner]);
  }

  constexpr Vec3 extent() const { return high - low; }
  constexpr Vec3 centre() const { return 0.5 * (low + high); }
};

constexpr Box box_of(const Triangle& triangle) {
  Box box;
  box.include(triangle);
  return box;
}

inline Box box_of(const std::vector<Triangle>& triangles) {
  Box box;
  for (const Triangle& triangle : triangles) box.include(triangle);
  return box;
}

/// If the two are apart, its gap from itself is above 0.
constexpr Box common(Box a, const Box& b) {
  for (int axis = 0; axis < 3; ++axis) {
    a.low[axis] = std::max(a.low[axis], b.low[axis]);
    a.high[axis] = std::min(a.high[axis], b.high[axis]);
  }
  return a;
}

constexpr double squared_gap(const Box& a, const Box& b) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double gap =
        std::max(0.0, std::max(a.low[axis] - b.high[axis], b.low[axis] - a.high[axis]));
    sum += gap * gap;
  }
  return sum;
}

/// A leaf holds `count` items from `first` on. Any other node has count 0, and its children are
/// the nodes `first` and `first + 1`, which come after it.
struct TreeNode {
  Box box;
  int first = 0;
  int count = 0;
};

struct BoxTree {
  std::vector<TreeNode> nodes;
  /// The item at each place of the tree's order.
  std::vector<int> order;

  template <class T>
  std::vector<T> in_order(const std::vector<T>& items) const {
    std::vector<T> sorted;
    sorted.reserve(order.size());
    for (const int item : order) sorted.push_back(items[item]);
    return sorted;
  }
};

BoxTree build_tree(const std::vector<Box>& boxes);
BoxTree build_tree(const std::vector<Triangle>& triangles);

template <class T>
View<const T> view_of(const std::vector<T>& values) {
  return {values.data(), static_cast<Index>(values.size())};
}

/// Calls `visit(place)` for the items under the nodes whose `gap(node)` is at most `limit`, the
/// child with the smaller gap first. `visit` may lower the limit.
template <class Gap, class Visit>
LM_HOST_DEVICE void walk_tree(View<const TreeNode> nodes, const double& limit, Gap gap,
                              Visit visit) {
  if (nodes.size == 0) return;
  struct Pending {
    double gap;
    int node;
  };
  // Nodes split at the median, so no tree of 32-bit indices is deeper.
  Pending stack[32];
  int size = 0;
  Pending next{gap(0), 0};
  while (true) {
    if (next.gap <= limit) {
      const int first = nodes[next.node].first;
      const int count = nodes[next.node].count;
      if (count == 0) {
        const Pending left{gap(first), first};
        const Pending right{gap(first + 1), first + 1};
        const Pending later = right.gap < left.gap ? left : right;
        if (later.gap <= limit) stack[size++] = later;
        next = right.gap < left.gap ? right : left;
        continue;
      }
      for (int place = first; place < first + count; ++place) visit(place);
    }
    if (size == 0) return;
    next = stack[--size];
  }
}

/// Visits at least the items whose boxes lie within the square root of `limit` of a box.
template <class Visit>
LM_HOST_DEVICE void walk_near(View<const TreeNode> nodes, const Box& box, const double& limit,
                              Visit visit) {
  const auto gap = [&](int node) { return squared_gap(nodes[node].box, box); };
  walk_tree(nodes, limit, gap, visit);
}

/// To the nearest triangle, or `reach` if none is nearer. The triangles are in the tree's order.
LM_HOST_DEVICE inline double distance_to(Vec3 point, double reach, View<const TreeNode> nodes,
                                         View<const Triangle> triangles) {
  double least = reach * reach;
  walk_near(nodes, {point, point}, least, [&](int place) {
    least = std::min(least, squared_distance(closest_point(triangles[place], point), point));
  });
  return least < reach * reach ? std::sqrt(least) : reach;
}

}  // namespace grainpack
