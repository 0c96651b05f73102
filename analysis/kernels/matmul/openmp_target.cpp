#include "analysis/kernels/matmul/problem.hpp"

namespace meparalel {

void solve(OpenMpTarget, const Matmul& p, lm::Observer* observer) {
  const int n = p.n;
  const float* a = p.a;
  const float* b = p.b;
  float* c = p.c;
#pragma omp target data map(to : a[ : n * n], b[ : n * n]) map(from : c[ : n * n])
  {
    const lm::ScopedStage stage(observer, "multiply", p.work());
    // A lane sums four rows of a column, to use each load of b four times. The loops are fused by
    // hand, because GCC runs a collapsed simd loop on one lane.
#pragma omp target teams distribute parallel for simd
    for (int item = 0; item < (n + 3) / 4 * n; ++item) {
      const int j = item % n;
      const int i0 = item / n * 4;
      const int i1 = i0 + 1 < n ? i0 + 1 : i0;
      const int i2 = i0 + 2 < n ? i0 + 2 : i0;
      const int i3 = i0 + 3 < n ? i0 + 3 : i0;
      float s0 = 0, s1 = 0, s2 = 0, s3 = 0;
      for (int k = 0; k < n; ++k) {
        s0 += a[i0 * n + k] * b[k * n + j];
        s1 += a[i1 * n + k] * b[k * n + j];
        s2 += a[i2 * n + k] * b[k * n + j];
        s3 += a[i3 * n + k] * b[k * n + j];
      }
      c[i0 * n + j] = s0;
      c[i1 * n + j] = s1;
      c[i2 * n + j] = s2;
      c[i3 * n + j] = s3;
    }
  }
}

}  // namespace meparalel
