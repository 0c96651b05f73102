// A tree, drawn with its leaves on the left and its root on the right.
#pragma once

#include "analysis/core/html.hpp"
#include "analysis/core/map/tree.hpp"

namespace meparalel {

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
