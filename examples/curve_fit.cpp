// Fits the Rosin-Rammler curve, passing = 1 - exp(-(d / size)^spread), to a sand's sieve data.
#include <array>
#include <cmath>
#include <iostream>

#include "lm_optimizer/minimize.hpp"

int main() {
  const std::array opening{0.075, 0.106, 0.150, 0.180, 0.212, 0.250, 0.300, 0.425};
  const std::array passing{0.0, 0.020, 0.136, 0.341, 0.600, 0.829, 0.962, 1.0};

  const auto misfit = [&](std::span<const double> x, std::span<double> residuals) {
    const double size = x[0];
    const double spread = x[1];
    for (std::size_t i = 0; i < opening.size(); ++i) {
      residuals[i] = 1 - std::exp(-std::pow(opening[i] / size, spread)) - passing[i];
    }
  };

  // No Jacobian is given, so finite differences stand in for it.
  const lm::Problem problem{.start = {1, 1}, .residual_count = opening.size(), .residuals = misfit};
  const lm::Summary summary = lm::minimize(problem, {.max_iterations = 200});

  std::cout << "size " << summary.x[0] << " mm, spread " << summary.x[1] << "\n"
            << "after " << summary.history.size() << " iterations, " << lm::describe(summary.stop)
            << "\n";
  return summary.converged() ? 0 : 1;
}
