#pragma once

#include "analysis/kernels/mandelbrot/problem.hpp"
#include "analysis/kernels/trial.hpp"

namespace meparalel {

/// The whole set, in a window shifted at random by up to half a pixel.
class MandelbrotTrial final : public TrialOf<Mandelbrot, int> {
 public:
  MandelbrotTrial(long n, Random random) : TrialOf(n * n), expected_(n * n) {
    const double pitch = 2.5 / n;
    const auto shift = [&] { return pitch * (1 + random.signed_unit()) / 2; };
    problem_ = {static_cast<int>(n), -2 + shift(), -1.25 + shift(), pitch, result_.data(), 0};
#pragma omp parallel for schedule(dynamic, 256)
    for (long at = 0; at < n * n; ++at) expected_[at] = count(at, 0, 0);
    for (const int steps : expected_) problem_.all_steps += steps;
  }

  /// Rounding may decide a count only where a tiny move of the point changes it too.
  void check() const override {
    constexpr double move = 1e-12;
    for (long at = 0; at < std::ssize(expected_); ++at) {
      const int expected = expected_[at];
      if (result_[at] == expected) continue;
      const bool is_firm = count(at, move, 0) == expected && count(at, -move, 0) == expected &&
                           count(at, 0, move) == expected && count(at, 0, -move) == expected;
      if (is_firm) wrong_result("count", at, result_[at], expected);
    }
  }

 private:
  int count(long at, double move_x, double move_y) const {
    const long row = at / problem_.n;
    const double cx = problem_.left + (at % problem_.n) * problem_.pitch + move_x;
    const double cy = problem_.bottom + row * problem_.pitch + move_y;
    double x = cx;
    double y = cy;
    for (int steps = 1; steps < Mandelbrot::limit; ++steps) {
      if (x * x + y * y > 4) return steps;
      const double product = x * y;
      x = (x + y) * (x - y) + cx;
      y = product + product + cy;
    }
    return Mandelbrot::limit;
  }

  std::vector<int> expected_;
};

}  // namespace meparalel
