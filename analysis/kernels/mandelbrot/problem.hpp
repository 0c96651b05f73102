#pragma once

#include "analysis/kernels/versions.hpp"

namespace meparalel {

/// For each of n by n points c, the steps of z = z² + c from 0 until |z| > 2, up to a limit.
struct Mandelbrot {
  static constexpr int limit = 256;

  int n;
  /// The first point, and the distance between points.
  double left;
  double bottom;
  double pitch;
  int* counts;
  /// The sum of the counts, known from the reference.
  double all_steps;

  lm::Work work() const { return {.bytes = 4.0 * n * n, .flops = 8 * all_steps}; }
};

void solve(Serial, const Mandelbrot& p, lm::Observer* observer);
void solve(OpenMp, const Mandelbrot& p, lm::Observer* observer);
void solve(OpenMpTarget, const Mandelbrot& p, lm::Observer* observer);
void solve(OpenAcc, const Mandelbrot& p, lm::Observer* observer);
void solve(Cuda, const Mandelbrot& p, lm::Observer* observer);

}  // namespace meparalel
