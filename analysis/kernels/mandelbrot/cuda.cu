#include "analysis/harness/block.cuh"
#include "analysis/harness/gpu.hpp"
#include "analysis/kernels/mandelbrot/problem.hpp"

namespace meparalel {
namespace {

__global__ void iterate_points(int n, double left, double bottom, double pitch, int* counts) {
  const int i = blockIdx.y * blockDim.y + threadIdx.y;
  const int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || j >= n) return;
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

}  // namespace

void solve(Cuda, const Mandelbrot& p, lm::Observer* observer) {
  const int n = p.n;
  const gpu::Array<int> counts(n * n);
  {
    const lm::ScopedStage stage(observer, "iterate", p.work());
    // A warp takes 8 by 4 points, whose counts differ less than those along a row.
    const dim3 block(8, 16);
    const dim3 grid(gpu::blocks_for(n, block.x), gpu::blocks_for(n, block.y));
    iterate_points<<<grid, block>>>(n, p.left, p.bottom, p.pitch, counts.data());
  }
  counts.download(p.counts);
}

}  // namespace meparalel
