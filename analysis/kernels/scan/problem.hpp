#pragma once

#include "analysis/kernels/versions.hpp"

namespace meparalel {

/// For each of n words, the sum of those before it, modulo 2³².
struct Scan {
  int n;
  const unsigned* values;
  unsigned* sums;

  lm::Work work() const { return {.bytes = 8.0 * n, .flops = n - 1.0}; }
};

void solve(Serial, const Scan& p, lm::Observer* observer);
void solve(Cuda, const Scan& p, lm::Observer* observer);

/// The CUDA version on device memory, which may be scanned in place. The sort uses it too.
void launch_scan(const Scan& p, unsigned* scratch);
int scan_scratch_words(int n);

}  // namespace meparalel
