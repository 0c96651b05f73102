#pragma once

#include "analysis/kernels/versions.hpp"

namespace meparalel {

/// A radix sort of n words, one byte at a time from the lowest.
struct Sort {
  static constexpr int digits = 256;

  int n;
  unsigned* keys;
  /// Room for n keys.
  unsigned* spare;

  /// For one of the four passes.
  lm::Work pass_work() const { return {.bytes = 8.0 * n, .flops = 4.0 * n}; }
};

void solve(Serial, const Sort& p, lm::Observer* observer);
void solve(Cuda, const Sort& p, lm::Observer* observer);

}  // namespace meparalel
