#pragma once

#include <algorithm>
#include <cmath>

#include "lm_optimizer/dense/dense_algebra.hpp"

namespace lm {

/// Returns 1 for a diagonal entry that is not finite, as any such entry of the Jacobian makes it.
struct CheckDiagonal {
  MatrixView normal;

  LM_HOST_DEVICE Index operator()(Index i) const { return std::isfinite(normal(i, i)) ? 0 : 1; }
};

struct RaiseScale {
  MatrixView normal;
  View<double> scale;

  LM_HOST_DEVICE void operator()(Index i) const { scale[i] = std::max(scale[i], normal(i, i)); }
};

/// Completes the damped system: its diagonal and its right-hand side.
struct Damp {
  View<const double> gradient;
  View<const double> scale;
  double damping;
  MatrixView matrix;
  View<double> right_side;

  LM_HOST_DEVICE void operator()(Index i) const {
    // An unknown that nothing has depended on yet has no scale, and stays put under any.
    matrix(i, i) += damping * (scale[i] > 0 ? scale[i] : 1);
    right_side[i] = -gradient[i];
  }
};

struct DecreaseOfRow {
  View<const double> residuals;
  View<const double> change;

  LM_HOST_DEVICE double operator()(Index row) const {
    return -change[row] * (residuals[row] + change[row] / 2);
  }
};

}  // namespace lm
