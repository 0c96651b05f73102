#include "analysis/calibrate/checksum.cuh"
#include "analysis/calibrate/probes.hpp"

namespace meparalel::probe {
namespace {

constexpr int gpu_chains = 8;
constexpr unsigned chain_term = 3;
constexpr int adds_per_thread = 8;

/// Independent chains hide the latency. The factor is 1 and the term is whole, so the sum of the
/// chains' ends is exact; the compiler knows neither.
template <class T>
__device__ unsigned run_gpu_chains(int steps, T factor, T term) {
  T x[gpu_chains];
#pragma unroll
  for (int c = 0; c < gpu_chains; ++c) x[c] = threadIdx.x + c;
#pragma unroll 1
  for (int done = 0; done < steps; done += 32) {
#pragma unroll
    for (int k = 0; k < 32 * gpu_chains; ++k) x[k % gpu_chains] = x[k % gpu_chains] * factor + term;
  }
  unsigned sum = 0;
#pragma unroll
  for (int c = 0; c < gpu_chains; ++c) sum += static_cast<unsigned>(x[c]);
  return sum;
}

unsigned sum_of_chains(unsigned blocks, int steps) {
  unsigned sum = 0;
  for (int thread = 0; thread < gpu::block_threads; ++thread) {
    for (int c = 0; c < gpu_chains; ++c) sum += thread + c + steps * chain_term;
  }
  return sum * blocks;
}

lm::Work work_of_chains(unsigned blocks, int steps) {
  return {.flops = 2.0 * blocks * gpu::block_threads * gpu_chains * steps};
}

template <class T>
__global__ void multiply_add(int steps, T factor, T term, unsigned* checksum) {
  add_to_checksum(checksum, run_gpu_chains(steps, factor, term));
}

__global__ void diverge(int paths, int steps, float factor, float term, unsigned* checksum) {
  const int own_path = threadIdx.x % paths;
  unsigned sum = 0;
#pragma unroll 1
  for (int path = 0; path < paths; ++path) {
    if (path == own_path) sum += run_gpu_chains(steps, factor, term);
    // The branches are the same code; without this, the warp could run them as one.
    __syncwarp();
  }
  add_to_checksum(checksum, sum);
}

__global__ void add_global(unsigned* counters, unsigned mask, unsigned term) {
#pragma unroll
  for (int k = 0; k < adds_per_thread; ++k) atomicAdd(&counters[gpu::thread_index() & mask], term);
}

__global__ void add_shared(unsigned mask, int rounds, unsigned term, unsigned* checksum) {
  __shared__ unsigned counters[gpu::block_threads];
  counters[threadIdx.x] = 0;
  __syncthreads();
  for (int k = 0; k < rounds; ++k) atomicAdd(&counters[threadIdx.x & mask], term);
  __syncthreads();
  add_to_checksum(checksum, counters[threadIdx.x]);
}

__global__ void sum_counters(const unsigned* counters, int count, unsigned* checksum) {
  add_to_checksum(checksum, gpu::thread_index() < count ? counters[gpu::thread_index()] : 0);
}

__global__ void count_launch(unsigned* checksum) { atomicAdd(checksum, 1); }

}  // namespace

template <class T>
void gpu_multiply_add(lm::Observer* observer) {
  constexpr int steps = 8192;
  const unsigned blocks = many_blocks();
  run_checked(observer, "multiply-add", work_of_chains(blocks, steps), sum_of_chains(blocks, steps),
              [&](unsigned* checksum) {
                multiply_add<T><<<blocks, gpu::block_threads>>>(steps, 1, chain_term, checksum);
              });
}

template void gpu_multiply_add<float>(lm::Observer*);
template void gpu_multiply_add<double>(lm::Observer*);
template void gpu_multiply_add<unsigned>(lm::Observer*);

void gpu_diverge(int paths, lm::Observer* observer) {
  constexpr int steps = 1024;
  const unsigned blocks = many_blocks();
  run_checked(observer, "multiply-add", work_of_chains(blocks, steps), sum_of_chains(blocks, steps),
              [&](unsigned* checksum) {
                diverge<<<blocks, gpu::block_threads>>>(paths, steps, 1, chain_term, checksum);
              });
}

void gpu_add_global(int addresses, lm::Observer* observer) {
  const unsigned blocks = many_blocks();
  const unsigned adds = blocks * gpu::block_threads * adds_per_thread;
  gpu::Array<unsigned> counters(addresses);
  counters.zero();
  {
    const lm::ScopedStage stage(observer, "add", {.flops = 1.0 * adds});
    add_global<<<blocks, gpu::block_threads>>>(counters.data(), addresses - 1, chain_term);
  }
  run_checked(nullptr, "check", {}, adds * chain_term, [&](unsigned* checksum) {
    sum_counters<<<gpu::blocks_for(addresses), gpu::block_threads>>>(counters.data(), addresses,
                                                                     checksum);
  });
}

void gpu_add_shared(int addresses, lm::Observer* observer) {
  constexpr int rounds = 512;
  const unsigned blocks = many_blocks();
  const double adds = 1.0 * blocks * gpu::block_threads * rounds;
  run_checked(observer, "add", {.flops = adds}, blocks * gpu::block_threads * rounds * chain_term,
              [&](unsigned* checksum) {
                add_shared<<<blocks, gpu::block_threads>>>(addresses - 1, rounds, chain_term,
                                                           checksum);
              });
}

void gpu_launch(int launches, bool wait_for_each, lm::Observer* observer) {
  run_checked(observer, "launch", {}, launches, [&](unsigned* checksum) {
    for (int k = 0; k < launches; ++k) {
      count_launch<<<1, 1>>>(checksum);
      if (wait_for_each) gpu::wait();
    }
  });
}

}  // namespace meparalel::probe
