#include "analysis/harness/block.cuh"
#include "analysis/harness/gpu.hpp"
#include "analysis/kernels/histogram/problem.hpp"

namespace meparalel {
namespace {

static_assert(Histogram::bins == gpu::block_threads);

/// A block counts in shared memory, and adds its table to the result once.
__global__ void count_bytes(Histogram p) {
  __shared__ unsigned table[Histogram::bins];
  table[threadIdx.x] = 0;
  __syncthreads();
  const int chunks = p.n / sizeof(uint4);
  for (int i = gpu::thread_index(); i < chunks; i += gridDim.x * blockDim.x) {
    const uint4 chunk = reinterpret_cast<const uint4*>(p.values)[i];
    const unsigned words[] = {chunk.x, chunk.y, chunk.z, chunk.w};
#pragma unroll
    for (int k = 0; k < 16; ++k) atomicAdd(&table[words[k / 4] >> k % 4 * 8 & 0xff], 1);
  }
  const int leftover = chunks * sizeof(uint4) + gpu::thread_index();
  if (leftover < p.n) atomicAdd(&table[p.values[leftover]], 1);
  __syncthreads();
  atomicAdd(&p.counts[threadIdx.x], table[threadIdx.x]);
}

}  // namespace

void solve(Cuda, const Histogram& p, lm::Observer* observer) {
  const gpu::Array<unsigned char> values(p.values, p.n);
  gpu::Array<unsigned> counts(Histogram::bins);
  {
    const lm::ScopedStage stage(observer, "count", p.work());
    counts.zero();
    const int blocks = gpu::blocks_for(p.n, 256 * gpu::block_threads);
    count_bytes<<<blocks, gpu::block_threads>>>({p.n, values.data(), counts.data()});
  }
  counts.download(p.counts);
}

}  // namespace meparalel
