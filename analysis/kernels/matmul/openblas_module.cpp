#include <cblas.h>

#include "analysis/kernels/matmul/modules.hpp"

const char* meparalel_openblas_core() { return openblas_get_corename(); }

void meparalel_openblas_product(int threads, int n, const float* a, const float* b, float* c) {
  openblas_set_num_threads(threads);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, b, n, 0, c, n);
}
