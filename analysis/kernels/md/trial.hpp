#pragma once

#include "analysis/kernels/md/problem.hpp"
#include "analysis/kernels/trial.hpp"

namespace meparalel {

/// A shaken cubic crystal. The reference takes the same steps in double precision.
class MdTrial final : public TrialOf<Md, float> {
 public:
  MdTrial(long n, Random random) : TrialOf(6 * n), start_(random.signed_units<float>(6 * n)) {
    problem_ = {static_cast<int>(n), result_.data(), result_.data() + 3 * n};
    const auto side = static_cast<long>(std::ceil(std::cbrt(n)));
    for (long i = 0; i < n; ++i) {
      for (long axis = 0, rest = i; axis < 3; ++axis, rest /= side) {
        float& x = start_[axis * n + i];
        x = static_cast<float>(1.12 * (rest % side - 0.5 * side) + 0.05 * x);
      }
    }
    expected_.assign(start_.begin(), start_.end());
    for (int step = 0; step < Md::steps; ++step) advance(n, expected_.data(), &expected_[3 * n]);
  }

  void reset() override { std::memcpy(result_.data(), start_.data(), result().size()); }
  /// A step changes a velocity by about 0.01.
  void check() const override { compare("coordinate or velocity", expected_, 5e-5); }

 private:
  static void advance(long n, double* x, double* v) {
#pragma omp parallel for
    for (long i = 0; i < n; ++i) {
      double force[3] = {};
      for (long j = 0; j < n; ++j) {
        if (j == i) continue;
        const double d[] = {x[i] - x[j], x[n + i] - x[n + j], x[2 * n + i] - x[2 * n + j]};
        const double r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        const double r6 = r2 * r2 * r2;
        // -U'(r) / r, for U = 4 (r⁻¹² - r⁻⁶).
        const double slope = 4 * (12 - 6 * r6) / (r6 * r6 * r2);
        force[0] += slope * d[0];
        force[1] += slope * d[1];
        force[2] += slope * d[2];
      }
      for (long axis = 0; axis < 3; ++axis) v[axis * n + i] += Md::dt * force[axis];
    }
    for (long k = 0; k < 3 * n; ++k) x[k] += Md::dt * v[k];
  }

  std::vector<float> start_;
  std::vector<double> expected_;
};

}  // namespace meparalel
