// What the threads of one block compute together. All of them must make the call.
#pragma once

namespace meparalel::gpu {

constexpr int warp_threads = 32;
constexpr int block_threads = 256;
constexpr int block_warps = block_threads / warp_threads;
constexpr unsigned whole_warp = 0xffffffff;

constexpr int blocks_for(long long items, int per_block = block_threads) {
  return static_cast<int>((items + per_block - 1) / per_block);
}

__device__ inline int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// The sum over each group of `lanes` neighbouring threads, in the first of them.
template <int lanes = warp_threads, class T>
__device__ T warp_sum(T value) {
  for (int step = lanes / 2; step > 0; step /= 2) {
    value += __shfl_down_sync(whole_warp, value, step, lanes);
  }
  return value;
}

/// The sum over the block, in thread 0. A kernel may call it once.
template <class T>
__device__ T block_sum(T value) {
  __shared__ T of_warp[block_warps];
  value = warp_sum(value);
  if (threadIdx.x % warp_threads == 0) of_warp[threadIdx.x / warp_threads] = value;
  __syncthreads();
  return warp_sum<block_warps>(of_warp[threadIdx.x % block_warps]);
}

/// The sum over the threads before this one. A kernel may call it once.
__device__ inline unsigned block_prefix(unsigned value) {
  __shared__ unsigned of_warp[block_warps];
  const int lane = threadIdx.x % warp_threads;
  const int warp = threadIdx.x / warp_threads;
  unsigned sum = value;
  for (int step = 1; step < warp_threads; step *= 2) {
    const unsigned earlier = __shfl_up_sync(whole_warp, sum, step);
    if (lane >= step) sum += earlier;
  }
  if (lane == warp_threads - 1) of_warp[warp] = sum;
  __syncthreads();
  for (int w = 0; w < warp; ++w) sum += of_warp[w];
  return sum - value;
}

}  // namespace meparalel::gpu
