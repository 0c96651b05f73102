#pragma once

#include "analysis/kernels/versions.hpp"

namespace meparalel {

/// The fewest edges from vertex 0 to each of n vertices of a directed graph.
struct Bfs {
  static constexpr int unreached = 0x7fffffff;

  int n;
  /// Vertex i has the edges from starts[i] up to starts[i + 1].
  const int* starts;
  const int* targets;
  int* levels;
  /// Room for n vertices.
  int* queue;
  /// The edges that leave a vertex in reach, known from the reference.
  double edges_in_reach;

  lm::Work work() const { return {.bytes = 8.0 * n + 4 * edges_in_reach, .flops = edges_in_reach}; }
};

void solve(Serial, const Bfs& p, lm::Observer* observer);
void solve(Cuda, const Bfs& p, lm::Observer* observer);

}  // namespace meparalel
