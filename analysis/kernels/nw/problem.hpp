#pragma once

#include "analysis/kernels/versions.hpp"

namespace meparalel {

/// Needleman and Wunsch's table of the best global alignments of two sequences of n letters.
struct Nw {
  static constexpr int match = 2;
  static constexpr int mismatch = -1;
  static constexpr int gap = -2;

  int n;
  const char* down;
  const char* across;
  /// n + 1 rows of n + 1: the score of the first i letters down against the first j across.
  int* scores;

  lm::Work work() const { return {.bytes = 4.0 * (n + 1) * (n + 1) + 2 * n, .flops = 5.0 * n * n}; }
};

void solve(Serial, const Nw& p, lm::Observer* observer);
void solve(Cuda, const Nw& p, lm::Observer* observer);

}  // namespace meparalel
