#pragma once

#include "analysis/kernels/versions.hpp"
#include "lm_optimizer/exec/view.hpp"

namespace meparalel {

struct alignas(8) Complex {
  float re;
  float im;
};

/// The forward Fourier transforms of n signals of 1,024 points.
struct Fft {
  static constexpr int points = 1024;
  static constexpr int quarter = points / 4;

  int n;
  const Complex* signals;
  Complex* spectra;

  /// The customary count, 5 N log₂ N.
  lm::Work work() const { return {.bytes = 16.0 * points * n, .flops = 50.0 * points * n}; }
};

void solve(Serial, const Fft& p, lm::Observer* observer);
void solve(Cuda, const Fft& p, lm::Observer* observer);

LM_HOST_DEVICE inline Complex operator*(Complex a, Complex b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// The transform of four points, in place.
LM_HOST_DEVICE inline void butterfly(Complex& a, Complex& b, Complex& c, Complex& d) {
  const Complex even_sum{a.re + c.re, a.im + c.im}, even_gap{a.re - c.re, a.im - c.im};
  const Complex odd_sum{b.re + d.re, b.im + d.im}, odd_gap{b.re - d.re, b.im - d.im};
  a = {even_sum.re + odd_sum.re, even_sum.im + odd_sum.im};
  b = {even_gap.re + odd_gap.im, even_gap.im - odd_gap.re};
  c = {even_sum.re - odd_sum.re, even_sum.im - odd_sum.im};
  d = {even_gap.re - odd_gap.im, even_gap.im + odd_gap.re};
}

}  // namespace meparalel
