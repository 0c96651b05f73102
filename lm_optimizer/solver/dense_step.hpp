#pragma once

#include <memory>

#include "lm_optimizer/dense/dense_algebra.hpp"
#include "lm_optimizer/exec/buffer.hpp"
#include "lm_optimizer/exec/executor.hpp"

namespace lm {

/// The classic step: (J^T J + damping diag(scale)) step = -J^T residuals, by Cholesky's method.
/// Everything stays in the executor's memory.
class DenseStep {
 public:
  DenseStep(Executor& exec, DenseAlgebra& algebra, Index unknowns);

  /// The memory that a problem of this size needs.
  static double bytes(double residuals, double unknowns);

  /// Makes the Jacobian and the residuals this many rows of zeros, for the caller to fill.
  void reset(Index rows);
  MatrixView jacobian() { return {jacobian_.data(), residuals_.size(), step_.size()}; }
  View<double> residuals() { return residuals_.view(); }
  /// Starts as zeros.
  View<double> scale() { return scale_.view(); }

  /// Forms J^T J and the gradient. Returns false if they are not finite.
  bool form_normal_equations();
  /// Moré's scaling: the largest diagonal of J^T J so far. Steps then do not depend on the units
  /// of the unknowns.
  void raise_scale_to_diagonal();
  void forget_scale() { scale_.zero(); }

  /// Returns false if the factorisation fails, as it may when J lacks rank and damping is small.
  bool solve(double damping);
  /// The caller may shorten it.
  View<double> step() { return step_.view(); }
  /// The linear model's fall in cost over `step`.
  double predicted_decrease();

 private:
  MatrixView square(Buffer<double>& entries) {
    return {entries.data(), step_.size(), step_.size()};
  }

  Executor& exec_;
  DenseAlgebra& algebra_;
  Buffer<double> jacobian_;
  Buffer<double> residuals_;
  Buffer<double> change_;
  Buffer<double> normal_;
  Buffer<double> factor_;
  Buffer<double> gradient_;
  Buffer<double> scale_;
  Buffer<double> step_;
};

/// Opens the module for the executor's back end. The executor must outlive the result.
/// Throws BackendUnavailable if the module, or a library that it needs, is missing.
std::unique_ptr<DenseAlgebra> load_dense_algebra(Executor& exec);

}  // namespace lm
