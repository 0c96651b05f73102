#include "analysis/kernels/matmul/problem.hpp"

namespace meparalel {

VECTOR_CLONES
void solve(OpenMp, const Matmul& p, lm::Observer* observer) {
  const long n = p.n;
  const float* a = p.a;
  const float* b = p.b;
  float* c = p.c;
  const lm::ScopedStage stage(observer, "multiply", p.work());
  // A band of c stays in the cache while b passes once, and each store takes four products.
  constexpr long band = 16;
#pragma omp parallel for
  for (long top = 0; top < n; top += band) {
    const long bottom = top + band < n ? top + band : n;
    for (long at = top * n; at < bottom * n; ++at) c[at] = 0;
    long k = 0;
    for (; k + 4 <= n; k += 4) {
      const float* rows = b + k * n;
      for (long i = top; i < bottom; ++i) {
        const float w[] = {a[i * n + k], a[i * n + k + 1], a[i * n + k + 2], a[i * n + k + 3]};
        for (long j = 0; j < n; ++j) {
          c[i * n + j] +=
              w[0] * rows[j] + w[1] * rows[n + j] + w[2] * rows[2 * n + j] + w[3] * rows[3 * n + j];
        }
      }
    }
    for (; k < n; ++k) {
      for (long i = top; i < bottom; ++i) {
        for (long j = 0; j < n; ++j) c[i * n + j] += a[i * n + k] * b[k * n + j];
      }
    }
  }
}

}  // namespace meparalel
