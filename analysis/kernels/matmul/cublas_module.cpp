#include <cublas_v2.h>

#include "analysis/kernels/matmul/modules.hpp"

int meparalel_cublas_product(int n, const float* a, const float* b, float* c) {
  // Made by the warm-up run. Its default maths is plain fp32, with no tensor cores.
  static cublasHandle_t handle = nullptr;
  static const cublasStatus_t created = cublasCreate(&handle);
  if (created != CUBLAS_STATUS_SUCCESS) return created;
  const float one = 1;
  const float zero = 0;
  // cuBLAS reads each matrix as its transpose, so the factors change places.
  return cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n, &zero, c, n);
}
