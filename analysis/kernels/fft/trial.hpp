#pragma once

#include "analysis/kernels/fft/problem.hpp"
#include "analysis/kernels/trial.hpp"

namespace meparalel {

/// The reference is the defining sum, in double precision, of 16 random signals. Each signal of
/// the input is a random mixture of two of those, and its spectrum is the same mixture.
class FftTrial final : public TrialOf<Fft, Complex> {
 public:
  FftTrial(long n, Random random)
      : TrialOf(n * points), signals_(n * points), expected_(n * points) {
    constexpr int bases = 16;
    std::vector<Complex> base(bases * points);
    for (Complex& z : base) z = {draw(random), draw(random)};
    const std::vector<Complex> spectra = transform(base);
    for (long signal = 0; signal < n; ++signal) {
      for (int part = 0; part < 2; ++part) {
        const long chosen = random.below(bases) * points;
        const Complex weight{draw(random), draw(random)};
        for (long k = 0; k < points; ++k) {
          add(signals_[signal * points + k], weight * base[chosen + k]);
          add(expected_[signal * points + k], weight * spectra[chosen + k]);
        }
      }
    }
    problem_ = {static_cast<int>(n), signals_.data(), result_.data()};
  }

  /// The values are of the order of 30.
  void check() const override {
    for (std::size_t k = 0; k < expected_.size(); ++k) {
      require_near("real part", k, result_[k].re, expected_[k].re, 5e-4);
      require_near("imaginary part", k, result_[k].im, expected_[k].im, 5e-4);
    }
  }

 private:
  static constexpr long points = Fft::points;

  static float draw(Random& random) { return static_cast<float>(random.signed_unit()); }
  static void add(Complex& sum, Complex term) { sum = {sum.re + term.re, sum.im + term.im}; }

  static std::vector<Complex> transform(const std::vector<Complex>& signals) {
    std::vector<double> cosine(points), sine(points);
    for (long k = 0; k < points; ++k) {
      cosine[k] = std::cos(2 * M_PI * k / points);
      sine[k] = std::sin(2 * M_PI * k / points);
    }
    std::vector<Complex> spectra(signals.size());
    for (long at = 0; at < std::ssize(signals); ++at) {
      const long frequency = at % points;
      double re = 0;
      double im = 0;
      for (long t = 0; t < points; ++t) {
        const Complex z = signals[at - frequency + t];
        const long turn = frequency * t % points;
        re += z.re * cosine[turn] + z.im * sine[turn];
        im += z.im * cosine[turn] - z.re * sine[turn];
      }
      spectra[at] = {static_cast<float>(re), static_cast<float>(im)};
    }
    return spectra;
  }

  std::vector<Complex> signals_;
  std::vector<Complex> expected_;
};

}  // namespace meparalel
