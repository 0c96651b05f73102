#include "lm_optimizer/solver/finite_differences.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lm {

double magnitude(std::span<const double> typical, std::span<const double> x, std::size_t j) {
  return std::max(std::abs(x[j]), 1e-3 * typical[j]);
}

void finite_differences(const Problem& problem, std::span<const double> typical,
                        std::span<const double> x, std::span<const double> at_x,
                        std::span<double> jacobian) {
  // This share balances the error of truncation against that of rounding.
  const double share = std::cbrt(std::numeric_limits<double>::epsilon());
  std::vector<double> moved(x.begin(), x.end());
  std::vector<double> above(at_x.size());
  std::vector<double> below(at_x.size());
  for (std::size_t j = 0; j < x.size(); ++j) {
    // Returns where the residuals were taken: at `place`, or at x if they are not finite there.
    const auto probe = [&](double place, std::vector<double>& residuals) {
      moved[j] = place;
      problem.residuals(moved, residuals);
      moved[j] = x[j];
      if (std::ranges::all_of(residuals, [](double r) { return std::isfinite(r); })) return place;
      std::ranges::copy(at_x, residuals.begin());
      return x[j];
    };
    const double half = share * magnitude(typical, x, j);
    const double high = probe(x[j] + half, above);
    const double low = probe(x[j] - half, below);
    for (std::size_t i = 0; i < at_x.size(); ++i) {
      jacobian[i * x.size() + j] = (above[i] - below[i]) / (high - low);
    }
  }
}

}  // namespace lm
