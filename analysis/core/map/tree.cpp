#include "analysis/core/map/tree.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace meparalel {
namespace {

std::pair<std::size_t, std::size_t> nearest_pair(const Matrix& distances,
                                                 const std::vector<std::size_t>& rows) {
  std::pair nearest{rows[0], rows[1]};
  for (auto a = rows.begin(); a != rows.end(); ++a) {
    for (auto b = a + 1; b != rows.end(); ++b) {
      if (distances[*a][*b] < distances[nearest.first][nearest.second]) nearest = {*a, *b};
    }
  }
  return nearest;
}

}  // namespace

std::vector<std::size_t> Tree::leaves_under(std::size_t node) const {
  if (node < leaves) return {node};
  std::vector<std::size_t> all = leaves_under(joins[node - leaves].first);
  for (const std::size_t leaf : leaves_under(joins[node - leaves].second)) all.push_back(leaf);
  return all;
}

std::vector<std::size_t> Tree::leaf_order() const {
  return leaves > 0 ? leaves_under(leaves + joins.size() - 1) : std::vector<std::size_t>{};
}

std::vector<std::vector<std::size_t>> Tree::groups_under(double height) const {
  std::vector<std::size_t> tops;
  for (std::size_t k = 0; k < joins.size() && joins[k].height <= height; ++k) {
    std::erase(tops, joins[k].first);
    std::erase(tops, joins[k].second);
    tops.push_back(leaves + k);
  }
  std::vector<std::vector<std::size_t>> groups(tops.size());
  std::ranges::transform(tops, groups.begin(), [&](std::size_t top) { return leaves_under(top); });
  return groups;
}

Tree cluster(Matrix distances) {
  Tree tree{.leaves = distances.size()};
  // A cluster lives on in the row of its first leaf.
  std::vector<std::size_t> rows(tree.leaves);
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<std::size_t> nodes = rows;
  std::vector<double> sizes(tree.leaves, 1);
  while (rows.size() > 1) {
    const auto [a, b] = nearest_pair(distances, rows);
    tree.joins.push_back({nodes[a], nodes[b], distances[a][b]});
    std::erase(rows, b);
    for (const std::size_t other : rows) {
      distances[a][other] = distances[other][a] =
          (sizes[a] * distances[a][other] + sizes[b] * distances[b][other]) / (sizes[a] + sizes[b]);
    }
    sizes[a] += sizes[b];
    nodes[a] = tree.leaves + tree.joins.size() - 1;
  }
  return tree;
}

}  // namespace meparalel
