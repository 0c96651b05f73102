#include "analysis/kernels/mandelbrot/problem.hpp"

namespace meparalel {

void solve(OpenAcc, const Mandelbrot& p, lm::Observer* observer) {
  const int n = p.n;
  const double left = p.left, bottom = p.bottom, pitch = p.pitch;
  int* counts = p.counts;
#pragma acc data copyout(counts[ : n * n])
  {
    const lm::ScopedStage stage(observer, "iterate", p.work());
#pragma acc parallel loop gang num_gangs(n) num_workers(8) present(counts[ : n * n])
    for (int i = 0; i < n; ++i) {
#pragma acc loop worker vector
      for (int j = 0; j < n; ++j) {
        const double cx = left + j * pitch, cy = bottom + i * pitch;
        double x = 0, y = 0;
        int count = 0;
        for (; count < Mandelbrot::limit && x * x + y * y <= 4; ++count) {
          const double next_x = x * x - y * y + cx;
          y = 2 * x * y + cy;
          x = next_x;
        }
        counts[i * n + j] = count;
      }
    }
  }
}

}  // namespace meparalel
