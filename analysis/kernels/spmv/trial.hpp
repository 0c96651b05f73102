#pragma once

#include "analysis/kernels/spmv/problem.hpp"
#include "analysis/kernels/trial.hpp"

namespace meparalel {

/// Rows of 0 to 32 entries, at random within 2,048 columns of the diagonal. The reference adds up
/// each entry's product as the entry is drawn.
class SpmvTrial final : public TrialOf<Spmv, double> {
 public:
  SpmvTrial(int n, Random random) : TrialOf(n), x_(random.signed_units<double>(n)), expected_(n) {
    constexpr int reach = 2048;
    for (int i = 0; i < n; ++i) {
      const int first = i > reach ? i - reach : 0;
      const int end = i + reach < n ? i + reach : n;
      for (int left = random.below(33); left > 0; --left) {
        columns_.push_back(first + random.below(end - first));
        values_.push_back(random.signed_unit());
        expected_[i] += values_.back() * x_[columns_.back()];
      }
      starts_.push_back(static_cast<int>(values_.size()));
    }
    problem_ = {n, starts_.data(), columns_.data(), values_.data(), x_.data(), result_.data()};
  }

  void check() const override { compare("row", expected_, 1e-12); }

 private:
  std::vector<int> starts_{0};
  std::vector<int> columns_;
  std::vector<double> values_;
  std::vector<double> x_;
  std::vector<double> expected_;
};

}  // namespace meparalel
