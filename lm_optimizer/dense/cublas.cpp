#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusolverDn.h>

#include <memory>
#include <stdexcept>

#include "lm_optimizer/dense/dense_algebra.hpp"

namespace lm {
namespace {

/// The runtime, cuBLAS and cuSOLVER all return 0 for success.
void check(int status, const char* call) {
  if (status == 0) return;
  throw std::runtime_error(std::string(call) + " failed with status " + std::to_string(status));
}

template <class Handle, auto destroy>
struct Destroy {
  void operator()(Handle* handle) const { destroy(handle); }
};

template <class Handle, auto destroy>
using Owned = std::unique_ptr<Handle, Destroy<Handle, destroy>>;

template <class T>
Owned<T, cudaFree> allocate(std::size_t count) {
  T* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)), "cudaMalloc");
  return Owned<T, cudaFree>(memory);
}

/// These libraries read a row-major matrix as its transpose, so our upper triangle is their lower.
class CuBlas final : public DenseAlgebra {
 public:
  explicit CuBlas(cudaStream_t stream) : stream_(stream), info_(allocate<int>(1)) {
    cublasHandle_t blas = nullptr;
    check(cublasCreate(&blas), "cublasCreate");
    blas_.reset(blas);
    check(cublasSetStream(blas, stream), "cublasSetStream");
    cusolverDnHandle_t solver = nullptr;
    check(cusolverDnCreate(&solver), "cusolverDnCreate");
    solver_.reset(solver);
    check(cusolverDnSetStream(solver, stream), "cusolverDnSetStream");
  }

  std::string description() const override { return "cuBLAS and cuSOLVER"; }

  void gram(MatrixView a, MatrixView product) override {
    check(cublasDsyrk(blas_.get(), lower, CUBLAS_OP_N, a.columns, a.rows, &one, a.data, a.columns,
                      &zero, product.data, a.columns),
          "cublasDsyrk");
  }

  void multiply(MatrixView a, bool transposed, const double* x, double* y) override {
    check(cublasDgemv(blas_.get(), transposed ? CUBLAS_OP_N : CUBLAS_OP_T, a.columns, a.rows, &one,
                      a.data, a.columns, x, 1, &zero, y, 1),
          "cublasDgemv");
  }

  bool solve(MatrixView matrix, double* x) override {
    const auto size = static_cast<int>(matrix.rows);
    int needed = 0;
    check(cusolverDnDpotrf_bufferSize(solver_.get(), lower, size, matrix.data, size, &needed),
          "cusolverDnDpotrf_bufferSize");
    if (needed > scratch_size_) {
      scratch_ = allocate<double>(needed);
      scratch_size_ = needed;
    }
    check(cusolverDnDpotrf(solver_.get(), lower, size, matrix.data, size, scratch_.get(),
                           scratch_size_, info_.get()),
          "cusolverDnDpotrf");
    int info = 0;
    check(cudaMemcpyAsync(&info, info_.get(), sizeof info, cudaMemcpyDeviceToHost, stream_),
          "cudaMemcpyAsync");
    check(cudaStreamSynchronize(stream_), "cudaStreamSynchronize");
    if (info != 0) return false;
    check(cusolverDnDpotrs(solver_.get(), lower, size, 1, matrix.data, size, x, size, info_.get()),
          "cusolverDnDpotrs");
    return true;
  }

 private:
  static constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
  static constexpr double one = 1;
  static constexpr double zero = 0;

  cudaStream_t stream_;
  Owned<int, cudaFree> info_;
  Owned<cublasContext, cublasDestroy> blas_;
  Owned<cusolverDnContext, cusolverDnDestroy> solver_;
  Owned<double, cudaFree> scratch_;
  int scratch_size_ = 0;
};

}  // namespace
}  // namespace lm

lm::DenseAlgebra* lm_make_dense_algebra(int, void* stream) {
  return new lm::CuBlas(static_cast<cudaStream_t>(stream));
}
