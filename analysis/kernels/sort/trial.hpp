#pragma once

#include <utility>

#include "analysis/kernels/sort/problem.hpp"
#include "analysis/kernels/trial.hpp"

namespace meparalel {

/// The keys are drawn in rising order, ties among them, and then shuffled.
class SortTrial final : public TrialOf<Sort, unsigned> {
 public:
  SortTrial(int n, Random random) : TrialOf(n), spare_(n), expected_(n) {
    const double pitch = 0x1p32 / n;
    for (int i = 0; i < n; ++i) {
      const bool ties = i > 0 && random.below(16) == 0;
      const double place = i + (1 + random.signed_unit()) / 2;
      expected_[i] = ties ? expected_[i - 1] : static_cast<unsigned>(place * pitch * (1 - 1e-12));
    }
    start_ = expected_;
    for (int i = 1; i < n; ++i) std::swap(start_[i], start_[random.below(i + 1)]);
    problem_ = {n, result_.data(), spare_.data()};
  }

  void reset() override {
    std::memcpy(result_.data(), start_.data(), result().size());
    std::memset(spare_.data(), 0xff, result().size());
  }
  void check() const override { compare("key", expected_); }

 private:
  std::vector<unsigned> start_;
  std::vector<unsigned> spare_;
  std::vector<unsigned> expected_;
};

}  // namespace meparalel
