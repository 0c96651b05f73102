#pragma once

#include "analysis/kernels/heat/problem.hpp"
#include "analysis/kernels/trial.hpp"

namespace meparalel {

/// The start is a steady field plus random sine modes. Each step scales a mode by a known factor,
/// so the reference takes no steps.
class HeatTrial final : public TrialOf<Heat, double> {
 public:
  HeatTrial(long n, Random random) : TrialOf(n * n), start_(n * n), spare_(n * n) {
    problem_ = {static_cast<int>(n), result_.data(), spare_.data()};
    const std::vector<double> c = random.signed_units<double>(4);
    for (long i = 0; i < n; ++i) {
      for (long j = 0; j < n; ++j) {
        start_[i * n + j] = c[0] + (c[1] * i + c[2] * j + c[3] * i * j / n) / n;
      }
    }
    expected_ = start_;
    // The smoothest and the roughest modes outlast the steps.
    for (const bool rough : {false, true}) {
      const auto waves = [&] {
        const long few = 1 + random.below(problem_.n / 16 + 1);
        return rough ? n - 1 - few : few;
      };
      const long down = waves();
      add_mode(n, down, waves());
    }
  }

  void reset() override {
    std::memcpy(result_.data(), start_.data(), result().size());
    std::memset(spare_.data(), 0xff, result().size());
  }
  void check() const override { compare("temperature", expected_, 1e-10); }

 private:
  void add_mode(long n, long down, long across) {
    const double angle = M_PI / (n - 1);
    const double per_step = (std::cos(down * angle) + std::cos(across * angle)) / 2;
    const double remains = std::pow(per_step, Heat::steps);
    std::vector<double> row(n);
    for (long j = 1; j < n - 1; ++j) row[j] = std::sin(across * j % (2 * n - 2) * angle);
    for (long i = 1; i < n - 1; ++i) {
      const double height = std::sin(down * i % (2 * n - 2) * angle);
      for (long j = 0; j < n; ++j) {
        start_[i * n + j] += height * row[j];
        expected_[i * n + j] += remains * height * row[j];
      }
    }
  }

  std::vector<double> start_;
  std::vector<double> spare_;
  std::vector<double> expected_;
};

}  // namespace meparalel
