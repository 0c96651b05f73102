#include "analysis/kernels/heat/problem.hpp"

namespace meparalel {

void solve(OpenMpTarget, const Heat& p, lm::Observer* observer) {
  const int n = p.n;
  double* plate = p.plate;
  double* spare = p.spare;
#pragma omp target data map(tofrom : plate[ : n * n]) map(alloc : spare[ : n * n])
  {
    const lm::ScopedStage stage(observer, "relax", p.work());
#pragma omp target teams distribute parallel for simd
    for (int k = 0; k < n; ++k) {
      const int low = k * n, high = (n - 1) * n + k;
      spare[k] = plate[k];
      spare[high] = plate[high];
      spare[low] = plate[low];
      spare[low + n - 1] = plate[low + n - 1];
    }
    for (int step = 0; step < Heat::steps; ++step) {
      const double* from = step % 2 == 0 ? plate : spare;
      double* to = step % 2 == 0 ? spare : plate;
#pragma omp target teams distribute parallel for
      for (int i = 1; i < n - 1; ++i) {
#pragma omp simd
        for (int j = 1; j < n - 1; ++j) {
          const int at = i * n + j;
          to[at] = 0.25 * (from[at - n] + from[at + n] + from[at - 1] + from[at + 1]);
        }
      }
    }
  }
}

}  // namespace meparalel
