#include "analysis/harness/block.cuh"
#include "analysis/harness/gpu.hpp"
#include "analysis/kernels/pi/problem.hpp"

namespace meparalel {
namespace {

__global__ void integrate_pi(int n, double width, double* value) {
  double sum = 0;
  for (int i = gpu::thread_index(); i < n; i += gridDim.x * blockDim.x) {
    const double x = (i + 0.5) * width;
    sum += 4 / (1 + x * x);
  }
  sum = gpu::block_sum(sum);
  if (threadIdx.x == 0) atomicAdd(value, sum * width);
}

}  // namespace

void solve(Cuda, const Pi& p, lm::Observer* observer) {
  const int n = p.n;
  const double width = 1.0 / n;
  gpu::Array<double> value(1);
  value.zero();
  {
    const lm::ScopedStage stage(observer, "integrate", p.work());
    const int blocks = min(gpu::blocks_for(n, 16 * gpu::block_threads), 16384);
    integrate_pi<<<blocks, gpu::block_threads>>>(n, width, value.data());
  }
  value.download(p.value);
}

}  // namespace meparalel
