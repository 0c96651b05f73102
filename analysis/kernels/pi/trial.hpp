#pragma once

#include "analysis/kernels/pi/problem.hpp"
#include "analysis/kernels/trial.hpp"

namespace meparalel {

/// By Euler and Maclaurin's formula, the rule gives π + h²/12, less about h⁶/500.
class PiTrial final : public TrialOf<Pi, double> {
 public:
  PiTrial(int n, Random) : TrialOf(1) { problem_ = {n, result_.data()}; }

  void check() const override {
    const double h = 1.0 / problem_.n;
    require_near("value", 0, result_[0], M_PI + h * h / 12, 1e-10 + 0.03 * std::pow(h, 6));
  }
};

}  // namespace meparalel
