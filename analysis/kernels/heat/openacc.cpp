#include "analysis/kernels/heat/problem.hpp"

namespace meparalel {

void solve(OpenAcc, const Heat& p, lm::Observer* observer) {
  const int n = p.n;
  double* plate = p.plate;
  double* spare = p.spare;
#pragma acc data copy(plate[ : n * n]) create(spare[ : n * n])
  {
    const lm::ScopedStage stage(observer, "relax", p.work());
#pragma acc parallel loop gang worker vector present(plate[ : n * n], spare[ : n * n])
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
#pragma acc parallel loop gang num_gangs(n) num_workers(8) present(from[ : n * n], to[ : n * n])
      for (int i = 1; i < n - 1; ++i) {
#pragma acc loop worker vector
        for (int j = 1; j < n - 1; ++j) {
          const int at = i * n + j;
          to[at] = 0.25 * (from[at - n] + from[at + n] + from[at - 1] + from[at + 1]);
        }
      }
    }
  }
}

}  // namespace meparalel
