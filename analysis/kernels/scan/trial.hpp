#pragma once

#include "analysis/kernels/scan/problem.hpp"
#include "analysis/kernels/trial.hpp"

namespace meparalel {

/// The sums are drawn first, and the input is their differences.
class ScanTrial final : public TrialOf<Scan, unsigned> {
 public:
  ScanTrial(int n, Random random)
      : TrialOf(n), values_(n, random.word()), expected_(random.words<unsigned>(n)) {
    expected_[0] = 0;
    for (int i = 0; i + 1 < n; ++i) values_[i] = expected_[i + 1] - expected_[i];
    problem_ = {n, values_.data(), result_.data()};
  }

  void check() const override { compare("sum", expected_); }

 private:
  std::vector<unsigned> values_;
  std::vector<unsigned> expected_;
};

}  // namespace meparalel
