// Hierarchical clustering.
#pragma once

#include "analysis/core/html.hpp"
#include "analysis/core/map/components.hpp"

namespace meparalel {

/// Joins two nodes, at the mean distance between the leaves of one and those of the other.
struct Join {
  std::size_t first = 0;
  std::size_t second = 0;
  double height = 0;
};

/// The nodes are the leaves, and after them the joins, which rise in height.
struct Tree {
  std::size_t leaves = 0;
  std::vector<Join> joins;

  /// From one side of the drawn tree to the other.
  std::vector<std::size_t> leaves_under(std::size_t node) const;
  std::vector<std::size_t> leaf_order() const;
  /// The sets of two leaves or more that have joined up to a height.
  std::vector<std::vector<std::size_t>> groups_under(double height) const;
};

/// By average linkage. `distances` is square and symmetric.
Tree cluster(Matrix distances);

// A tree, drawn with its leaves on the left and its root on the right.
struct Dendrogram {
  const Tree& tree;
  /// One for each leaf.
  std::vector<std::string> names;
  /// Joins up to this height stand out.
  double cut = 0;
};

Svg draw(const Dendrogram& dendrogram);
/// For a terminal.
std::string to_text(const Dendrogram& dendrogram);

}  // namespace meparalel
