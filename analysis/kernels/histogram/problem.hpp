#pragma once

#include "analysis/kernels/versions.hpp"

namespace meparalel {

/// How often each value occurs among n bytes.
struct Histogram {
  static constexpr int bins = 256;

  int n;
  const unsigned char* values;
  unsigned* counts;

  lm::Work work() const { return {.bytes = n + 4.0 * bins, .flops = 1.0 * n}; }
};

void solve(Serial, const Histogram& p, lm::Observer* observer);
void solve(Cuda, const Histogram& p, lm::Observer* observer);

}  // namespace meparalel
