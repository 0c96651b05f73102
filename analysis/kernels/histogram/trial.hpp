#pragma once

#include "analysis/kernels/histogram/problem.hpp"
#include "analysis/kernels/trial.hpp"

namespace meparalel {

/// Each value is the mean of two random bytes, so that bins fill unevenly. The reference counts
/// them as they are drawn.
class HistogramTrial final : public TrialOf<Histogram, unsigned> {
 public:
  HistogramTrial(int n, Random random)
      : TrialOf(Histogram::bins), values_(n), expected_(Histogram::bins) {
    for (unsigned char& value : values_) {
      const std::uint32_t word = random.word();
      value = (word % 256 + word / 256 % 256) / 2;
      ++expected_[value];
    }
    problem_ = {n, values_.data(), result_.data()};
  }

  void check() const override { compare("bin", expected_); }

 private:
  std::vector<unsigned char> values_;
  std::vector<unsigned> expected_;
};

}  // namespace meparalel
