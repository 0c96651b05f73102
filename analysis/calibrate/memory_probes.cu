#include "analysis/calibrate/checksum.cuh"
#include "analysis/calibrate/probes.hpp"

namespace meparalel::probe {
namespace {

constexpr int loads_per_thread = 16;
constexpr int loads_per_block = loads_per_thread * gpu::block_threads;
constexpr int shared_run = 32;
constexpr int shared_rounds = 64;
constexpr int shared_words = 33 * gpu::warp_threads + shared_run;

__global__ void fill_words(Words words) {
  const std::size_t i = gpu::thread_index();
  if (i < words.count) words.data[i] = word_at(i);
}

__global__ void sum_each_word(Words words, unsigned* checksum) {
  unsigned sum = 0;
  for (std::size_t i = gpu::thread_index(); i < words.count; i += gridDim.x * blockDim.x) {
    sum += words.data[i];
  }
  add_to_checksum(checksum, sum);
}

__global__ void read_chunks(const uint4* data, unsigned chunks, unsigned* checksum) {
  data += std::size_t{blockIdx.x % chunks} * loads_per_block + threadIdx.x;
  unsigned sum = 0;
#pragma unroll
  for (int k = 0; k < loads_per_thread; ++k) {
    // This load goes past the L1 cache.
    const uint4 four = __ldcg(data + k * gpu::block_threads);
    sum += four.x + four.y + four.z + four.w;
  }
  add_to_checksum(checksum, sum);
}

__global__ void copy_fours(const uint4* __restrict__ from, uint4* __restrict__ to) {
  to[gpu::thread_index()] = from[gpu::thread_index()];
}

__global__ void read_strided(const unsigned* __restrict__ data, std::size_t stride,
                             unsigned* checksum) {
  unsigned sum = 0;
#pragma unroll
  for (int k = 0; k < loads_per_thread; ++k) {
    sum += data[(blockIdx.x * loads_per_block + k * gpu::block_threads + threadIdx.x) * stride];
  }
  add_to_checksum(checksum, sum);
}

__global__ void read_shared(int stride, unsigned* checksum) {
  __shared__ unsigned words[shared_words];
  for (int i = threadIdx.x; i < shared_words; i += blockDim.x) words[i] = word_at(i);
  __syncthreads();
  const volatile unsigned* run = words + threadIdx.x % gpu::warp_threads * stride;
  unsigned sum = 0;
#pragma unroll 2
  for (int round = 0; round < shared_rounds; ++round) {
#pragma unroll
    for (int k = 0; k < shared_run; ++k) sum += run[k];
  }
  add_to_checksum(checksum, sum);
}

}  // namespace

void gpu_fill(Words words) {
  fill_words<<<gpu::blocks_for(words.count), gpu::block_threads>>>(words);
  gpu::wait();
}

void gpu_check(Words words) {
  run_checked(nullptr, "check", {}, sum_of_words(words.count), [&](unsigned* checksum) {
    const int blocks = gpu::blocks_for(words.count, loads_per_block);
    sum_each_word<<<blocks, gpu::block_threads>>>(words, checksum);
  });
}

void gpu_read(Words words, int passes, lm::Observer* observer) {
  const auto chunks = static_cast<unsigned>(words.count / 4 / loads_per_block);
  run_checked(observer, "read", {.bytes = 4.0 * words.count * passes},
              sum_of_words(words.count) * passes, [&](unsigned* checksum) {
                read_chunks<<<chunks * passes, gpu::block_threads>>>(
                    reinterpret_cast<const uint4*>(words.data), chunks, checksum);
              });
}

void gpu_copy(Words from, unsigned* to, int block_size, lm::Observer* observer) {
  gpu::fill(to, 0xff, 4 * from.count);
  {
    const lm::ScopedStage stage(observer, "copy", {.bytes = 8.0 * from.count});
    copy_fours<<<from.count / 4 / block_size, block_size>>>(
        reinterpret_cast<const uint4*>(from.data), reinterpret_cast<uint4*>(to));
  }
  gpu_check({to, from.count});
}

void gpu_read_strided(Words words, int stride, lm::Observer* observer) {
  const std::size_t count = words.count / stride;
  run_checked(observer, "read", {.bytes = 4.0 * count}, sum_of_words(count, stride),
              [&](unsigned* checksum) {
                read_strided<<<count / loads_per_block, gpu::block_threads>>>(words.data, stride,
                                                                              checksum);
              });
}

void gpu_read_shared(int stride, lm::Observer* observer) {
  unsigned of_warp = 0;
  for (int lane = 0; lane < gpu::warp_threads; ++lane) {
    for (int k = 0; k < shared_run; ++k) of_warp += word_at(lane * stride + k);
  }
  const unsigned blocks = many_blocks();
  const unsigned warp_rounds = blocks * gpu::block_warps * shared_rounds;
  run_checked(observer, "read", {.bytes = 4.0 * warp_rounds * gpu::warp_threads * shared_run},
              of_warp * warp_rounds, [&](unsigned* checksum) {
                read_shared<<<blocks, gpu::block_threads>>>(stride, checksum);
              });
}

}  // namespace meparalel::probe
