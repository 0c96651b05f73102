#pragma once

#include "analysis/kernels/versions.hpp"

namespace meparalel {

/// Jacobi steps on a plate of n by n temperatures, whose edges are held fixed.
struct Heat {
  /// Even, so that the last step writes `plate`.
  static constexpr int steps = 50;

  int n;
  double* plate;
  /// Room for a second plate.
  double* spare;

  /// Each step reads the plate and writes its inside.
  lm::Work work() const {
    const double inside = (n - 2.0) * (n - 2.0);
    return {.bytes = 8 * steps * (1.0 * n * n + inside), .flops = 4 * steps * inside};
  }
};

void solve(Serial, const Heat& p, lm::Observer* observer);
void solve(OpenMp, const Heat& p, lm::Observer* observer);
void solve(OpenMpTarget, const Heat& p, lm::Observer* observer);
void solve(OpenAcc, const Heat& p, lm::Observer* observer);
void solve(Cuda, const Heat& p, lm::Observer* observer);

}  // namespace meparalel
