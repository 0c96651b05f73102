#include <math.h>

#include "analysis/kernels/fft/problem.hpp"

namespace meparalel {
namespace {

/// Real and imaginary parts apart, so that vectors need no shuffles.
struct Parts {
  float re[Fft::points];
  float im[Fft::points];

  Complex at(int i) const { return {re[i], im[i]}; }
  void set(int i, Complex value) {
    re[i] = value.re;
    im[i] = value.im;
  }
};

/// Stockham's step from transforms of `span` points to ones four times as long.
template <int span>
[[gnu::always_inline]] inline void widen(const Parts& turns, const Parts& from, Parts& to) {
  for (int first = 0; first < Fft::quarter; first += span) {
    for (int k = 0; k < span; ++k) {
      const Complex turn = turns.at(span + k);
      Complex a = from.at(first + k);
      Complex b = from.at(first + k + Fft::quarter) * turn;
      Complex c = from.at(first + k + 2 * Fft::quarter) * (turn * turn);
      Complex d = from.at(first + k + 3 * Fft::quarter) * (turn * turn * turn);
      butterfly(a, b, c, d);
      to.set(4 * first + k, a);
      to.set(4 * first + k + span, b);
      to.set(4 * first + k + 2 * span, c);
      to.set(4 * first + k + 3 * span, d);
    }
  }
}

}  // namespace

VECTOR_CLONES
void solve(Serial, const Fft& p, lm::Observer* observer) {
  alignas(64) Parts turns, one, other;
  for (int span = 1; span < Fft::points; span *= 4) {
    for (int k = 0; k < span; ++k) {
      const double angle = -M_PI * k / (2 * span);
      turns.set(span + k, {static_cast<float>(cos(angle)), static_cast<float>(sin(angle))});
    }
  }
  const lm::ScopedStage stage(observer, "transform", p.work());
  for (long signal = 0; signal < p.n; ++signal) {
    const Complex* in = p.signals + signal * Fft::points;
    Complex* out = p.spectra + signal * Fft::points;
    for (int i = 0; i < Fft::points; ++i) one.set(i, in[i]);
    widen<1>(turns, one, other);
    widen<4>(turns, other, one);
    widen<16>(turns, one, other);
    widen<64>(turns, other, one);
    widen<256>(turns, one, other);
    for (int i = 0; i < Fft::points; ++i) out[i] = other.at(i);
  }
}

}  // namespace meparalel
