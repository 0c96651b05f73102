#pragma once

#include "analysis/kernels/versions.hpp"

namespace meparalel {

/// y = A x, for an n by n matrix in compressed rows.
struct Spmv {
  int n;
  /// Row i has the entries from starts[i] up to starts[i + 1].
  const int* starts;
  const int* columns;
  const double* values;
  const double* x;
  double* y;

  int entries() const { return starts[n]; }
  lm::Work work() const { return {.bytes = 12.0 * entries() + 20.0 * n, .flops = 2.0 * entries()}; }
};

void solve(Serial, const Spmv& p, lm::Observer* observer);
void solve(Cuda, const Spmv& p, lm::Observer* observer);

}  // namespace meparalel
