#pragma once

#include "lm_optimizer/minimize.hpp"

namespace lm {

/// The size of unknown j. One that passes through 0 keeps a share of its typical size.
double magnitude(std::span<const double> typical, std::span<const double> x, std::size_t j);

/// Writes the problem's Jacobian at x by central differences. Beside a region where the residuals
/// are not finite, it takes the one-sided difference. `at_x` are the residuals at x.
void finite_differences(const Problem& problem, std::span<const double> typical,
                        std::span<const double> x, std::span<const double> at_x,
                        std::span<double> jacobian);

}  // namespace lm
