#pragma once

#include "analysis/kernels/versions.hpp"

namespace meparalel {

/// The midpoint rule for 4 / (1 + x²) from 0 to 1, with n intervals.
struct Pi {
  int n;
  double* value;

  lm::Work work() const { return {.bytes = 8, .flops = 6.0 * n}; }
};

void solve(Serial, const Pi& p, lm::Observer* observer);
void solve(OpenMp, const Pi& p, lm::Observer* observer);
void solve(OpenMpTarget, const Pi& p, lm::Observer* observer);
void solve(OpenAcc, const Pi& p, lm::Observer* observer);
void solve(Cuda, const Pi& p, lm::Observer* observer);

}  // namespace meparalel
