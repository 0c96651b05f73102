#include "dem/mesh/box_tree.hpp"

namespace grainpack {
namespace {

constexpr int leaf_items = 4;

struct Item {
  Vec3 centre;
  int index;
};

int longest_axis(Vec3 extent) {
  if (extent.x >= extent.y && extent.x >= extent.z) return 0;
  return extent.y >= extent.z ? 1 : 2;
}

/// Splits a leaf at the median of its longest axis, and so on down.
void split(std::vector<TreeNode>& nodes, int node, std::vector<Item>& items) {
  const int first = nodes[node].first;
  const int count = nodes[node].count;
  if (count <= leaf_items) return;

  const auto begin = items.begin() + first;
  Box spread;
  std::for_each(begin, begin + count, [&](const Item& item) { spread.include(item.centre); });
  const int axis = longest_axis(spread.extent());
  const int half = count / 2;
  std::nth_element(begin, begin + half, begin + count, [axis](const Item& a, const Item& b) {
    return a.centre[axis] < b.centre[axis];
  });

  const int child = static_cast<int>(nodes.size());
  nodes[node] = {.first = child};
  nodes.push_back({.first = first, .count = half});
  nodes.push_back({.first = first + half, .count = count - half});
  split(nodes, child, items);
  split(nodes, child + 1, items);
}

}  // namespace

BoxTree build_tree(const std::vector<Box>& boxes) {
  if (boxes.empty()) return {};
  const int count = static_cast<int>(boxes.size());
  std::vector<Item> items(count);
  for (int i = 0; i < count; ++i) items[i] = {boxes[i].centre(), i};

  BoxTree tree{.nodes = {{.count = count}}};
  split(tree.nodes, 0, items);
  for (const Item& item : items) tree.order.push_back(item.index);
  for (auto node = tree.nodes.rbegin(); node != tree.nodes.rend(); ++node) {
    for (int i = 0; i < node->count; ++i) node->box.include(boxes[tree.order[node->first + i]]);
    if (node->count > 0) continue;
    node->box = tree.nodes[node->first].box;
    node->box.include(tree.nodes[node->first + 1].box);
  }
  return tree;
}

BoxTree build_tree(const std::vector<Triangle>& triangles) {
  std::vector<Box> boxes;
  boxes.reserve(triangles.size());
  for (const Triangle& triangle : triangles) boxes.push_back(box_of(triangle));
  return build_tree(boxes);
}

}  // namespace grainpack
