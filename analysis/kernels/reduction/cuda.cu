#include "analysis/harness/block.cuh"
#include "analysis/harness/gpu.hpp"
#include "analysis/kernels/reduction/problem.hpp"

namespace meparalel {
namespace {

constexpr int terms_per_thread = 16;
constexpr int terms_per_block = terms_per_thread * gpu::block_threads;

__global__ void sum_values(Reduction p) {
  double sum = 0;
#pragma unroll
  for (int k = 0; k < terms_per_thread; ++k) {
    const int i = blockIdx.x * terms_per_block + k * gpu::block_threads + threadIdx.x;
    sum += i < p.n ? p.values[i] : 0;
  }
  sum = gpu::block_sum(sum);
  if (threadIdx.x == 0) atomicAdd(p.sum, sum);
}

}  // namespace

void solve(Cuda, const Reduction& p, lm::Observer* observer) {
  const gpu::Array<double> values(p.values, p.n);
  gpu::Array<double> sum(1);
  {
    const lm::ScopedStage stage(observer, "sum", p.work());
    sum.zero();
    const int blocks = gpu::blocks_for(p.n, terms_per_block);
    sum_values<<<blocks, gpu::block_threads>>>({p.n, values.data(), sum.data()});
  }
  sum.download(p.sum);
}

}  // namespace meparalel
