#pragma once

#include "analysis/kernels/matmul/problem.hpp"
#include "analysis/kernels/trial.hpp"

namespace meparalel {

/// The reference is the product in double precision.
class MatmulTrial final : public TrialOf<Matmul, float> {
 public:
  MatmulTrial(long n, Random random)
      : TrialOf(n * n),
        a_(random.signed_units<float>(n * n)),
        b_(random.signed_units<float>(n * n)),
        expected_(n * n) {
    problem_ = {static_cast<int>(n), a_.data(), b_.data(), result_.data()};
#pragma omp parallel for
    for (long i = 0; i < n; ++i) {
      for (long k = 0; k < n; ++k) {
        const double factor = a_[i * n + k];
#pragma omp simd
        for (long j = 0; j < n; ++j) expected_[i * n + j] += factor * b_[k * n + j];
      }
    }
  }

  /// Wide enough for fp32 in any order of summing, and too narrow for the tensor cores' TF32.
  void check() const override { compare("element", expected_, 4e-7 * problem_.n); }

 private:
  std::vector<float> a_;
  std::vector<float> b_;
  std::vector<double> expected_;
};

}  // namespace meparalel
