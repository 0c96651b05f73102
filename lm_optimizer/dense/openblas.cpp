#include <cblas.h>
#include <lapack.h>

#include "lm_optimizer/dense/dense_algebra.hpp"

namespace lm {
namespace {

/// LAPACK reads a row-major matrix as its transpose, so our upper triangle is its lower.
class OpenBlas final : public DenseAlgebra {
 public:
  explicit OpenBlas(int threads) : threads_(threads) {}

  std::string description() const override {
    // An OpenBLAS that does not know the processor falls back to slow kernels, and says nothing.
    return std::string("OpenBLAS with ") + openblas_get_corename() + " kernels";
  }

  void gram(MatrixView a, MatrixView product) override {
    openblas_set_num_threads(threads_);
    cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, a.columns, a.rows, 1, a.data, a.columns, 0,
                product.data, a.columns);
  }

  void multiply(MatrixView a, bool transposed, const double* x, double* y) override {
    openblas_set_num_threads(threads_);
    cblas_dgemv(CblasRowMajor, transposed ? CblasTrans : CblasNoTrans, a.rows, a.columns, 1, a.data,
                a.columns, x, 1, 0, y, 1);
  }

  bool solve(MatrixView matrix, double* x) override {
    openblas_set_num_threads(threads_);
    const auto size = static_cast<lapack_int>(matrix.rows);
    const lapack_int one = 1;
    lapack_int info = 0;
    LAPACK_dposv("L", &size, &one, matrix.data, &size, x, &size, &info);
    return info == 0;
  }

 private:
  int threads_;
};

}  // namespace
}  // namespace lm

lm::DenseAlgebra* lm_make_dense_algebra(int threads, void*) { return new lm::OpenBlas(threads); }
