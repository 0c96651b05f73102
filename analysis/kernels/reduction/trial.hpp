#pragma once

#include "analysis/kernels/reduction/problem.hpp"
#include "analysis/kernels/trial.hpp"

namespace meparalel {

/// The values are multiples of 2⁻²³, so every order of summing is exact. The reference is summed
/// in integers.
class ReductionTrial final : public TrialOf<Reduction, double> {
 public:
  ReductionTrial(int n, Random random) : TrialOf(1), values_(random.signed_units<double>(n)) {
    for (const double value : values_) units_ += static_cast<std::int64_t>(value * 0x1p23);
    problem_ = {n, values_.data(), result_.data()};
  }

  void check() const override { require_near("sum", 0, result_[0], units_ * 0x1p-23); }

 private:
  std::vector<double> values_;
  std::int64_t units_ = 0;
};

}  // namespace meparalel
