#pragma once

#include "analysis/kernels/versions.hpp"

namespace meparalel {

/// The sum of n numbers.
struct Reduction {
  int n;
  const double* values;
  double* sum;

  lm::Work work() const { return {.bytes = 8.0 * n + 8, .flops = n - 1.0}; }
};

void solve(Serial, const Reduction& p, lm::Observer* observer);
void solve(Cuda, const Reduction& p, lm::Observer* observer);

}  // namespace meparalel
