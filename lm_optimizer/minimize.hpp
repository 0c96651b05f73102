// Nonlinear least squares by Levenberg-Marquardt. This is the library's public header.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "lm_optimizer/solver/options.hpp"

namespace lm {

/// Find the x that minimises half the sum of the squared residuals.
struct Problem {
  using Function = std::function<void(std::span<const double> x, std::span<double> out)>;

  std::vector<double> start;
  std::size_t residual_count = 0;
  /// Writes the residuals at x. NaN or infinity marks a point to keep away from.
  Function residuals;
  /// Writes the derivative of residual i in unknown j to out[i * x.size() + j], over zeros.
  /// If empty, central differences are used.
  Function jacobian;
};

/// The functions run on the calling thread, and the steps are solved on `options.backend`.
/// Throws std::invalid_argument for an empty problem, std::length_error for one too large for
/// memory, and BackendUnavailable. What the functions throw passes through.
Summary minimize(const Problem& problem, const Options& options = {});

}  // namespace lm
