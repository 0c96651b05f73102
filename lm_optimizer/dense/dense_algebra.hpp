// The boundary to the BLAS and LAPACK libraries. They are large and slow to load, so each back
// end's are behind a module that is opened on first use.
#pragma once

#include <string>

#include "lm_optimizer/exec/view.hpp"

namespace lm {

/// Row by row, with no padding.
struct MatrixView {
  double* data = nullptr;
  Index rows = 0;
  Index columns = 0;

  LM_HOST_DEVICE double& operator()(Index row, Index column) const {
    assert(0 <= row && row < rows && 0 <= column && column < columns);
    return data[row * columns + column];
  }
};

/// Of a symmetric matrix, only the entries with column >= row are used.
class DenseAlgebra {
 public:
  virtual ~DenseAlgebra() = default;

  /// The libraries, for reports.
  virtual std::string description() const = 0;
  /// product = a^T a
  virtual void gram(MatrixView a, MatrixView product) = 0;
  /// y = a x, or a^T x
  virtual void multiply(MatrixView a, bool transposed, const double* x, double* y) = 0;
  /// Replaces a symmetric matrix by its Cholesky factor, and `x` by the matrix's inverse times
  /// `x`. Returns false if the matrix is not positive definite.
  virtual bool solve(MatrixView matrix, double* x) = 0;
};

}  // namespace lm

/// A module's one entry point. `stream` is a cudaStream_t, or null. The caller owns the result.
extern "C" lm::DenseAlgebra* lm_make_dense_algebra(int threads, void* stream);
