#include "analysis/harness/block.cuh"
#include "analysis/harness/gpu.hpp"
#include "analysis/kernels/scan/problem.hpp"

namespace meparalel {
namespace {

constexpr int scan_run = 16;
constexpr int scan_tile = scan_run * gpu::block_threads;

__global__ void sum_tiles(Scan p, unsigned* tile_sums) {
  unsigned sum = 0;
#pragma unroll
  for (int k = 0; k < scan_run; ++k) {
    const int i = blockIdx.x * scan_tile + k * gpu::block_threads + threadIdx.x;
    sum += i < p.n ? p.values[i] : 0;
  }
  sum = gpu::block_sum(sum);
  if (threadIdx.x == 0) tile_sums[blockIdx.x] = sum;
}

/// The tile passes through shared memory, so that each thread can take a run of neighbours.
__global__ void scan_tiles(Scan p, const unsigned* tile_offsets) {
  // A spare word in each 32 keeps the runs in different banks.
  __shared__ unsigned tile[scan_tile + scan_tile / 32];
  const auto word = [&](int at) -> unsigned& { return tile[at + at / 32]; };
  const int first = blockIdx.x * scan_tile;
#pragma unroll
  for (int k = 0; k < scan_run; ++k) {
    const int at = k * gpu::block_threads + threadIdx.x;
    word(at) = first + at < p.n ? p.values[first + at] : 0;
  }
  __syncthreads();
  unsigned run[scan_run];
  unsigned sum = 0;
#pragma unroll
  for (int k = 0; k < scan_run; ++k) {
    run[k] = sum;
    sum += word(threadIdx.x * scan_run + k);
  }
  const unsigned offset = gpu::block_prefix(sum) + (blockIdx.x > 0 ? tile_offsets[blockIdx.x] : 0);
#pragma unroll
  for (int k = 0; k < scan_run; ++k) word(threadIdx.x * scan_run + k) = offset + run[k];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < scan_run; ++k) {
    const int at = k * gpu::block_threads + threadIdx.x;
    if (first + at < p.n) p.sums[first + at] = word(at);
  }
}

}  // namespace

int scan_scratch_words(int n) {
  const int tiles = gpu::blocks_for(n, scan_tile);
  return tiles > 1 ? tiles + scan_scratch_words(tiles) : 0;
}

void launch_scan(const Scan& p, unsigned* scratch) {
  const int tiles = gpu::blocks_for(p.n, scan_tile);
  if (tiles > 1) {
    sum_tiles<<<tiles, gpu::block_threads>>>(p, scratch);
    launch_scan({tiles, scratch, scratch}, scratch + tiles);
  }
  scan_tiles<<<tiles, gpu::block_threads>>>(p, scratch);
}

void solve(Cuda, const Scan& p, lm::Observer* observer) {
  const gpu::Array<unsigned> values(p.values, p.n), sums(p.n), scratch(scan_scratch_words(p.n));
  {
    const lm::ScopedStage stage(observer, "scan", p.work());
    launch_scan({p.n, values.data(), sums.data()}, scratch.data());
  }
  sums.download(p.sums);
}

}  // namespace meparalel
