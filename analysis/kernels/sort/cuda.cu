#include "analysis/harness/block.cuh"
#include "analysis/harness/gpu.hpp"
#include "analysis/kernels/scan/problem.hpp"
#include "analysis/kernels/sort/problem.hpp"

namespace meparalel {
namespace {

static_assert(Sort::digits == gpu::block_threads);
constexpr int sort_rounds = 16;
constexpr int sort_tile = sort_rounds * gpu::block_threads;

/// The counts lie digit by digit, so their scan gives the place of each tile's keys of each digit.
__global__ void count_digits(int n, const unsigned* __restrict__ keys, int shift,
                             unsigned* counts) {
  __shared__ unsigned table[Sort::digits];
  table[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll
  for (int k = 0; k < sort_rounds; ++k) {
    const int i = blockIdx.x * sort_tile + k * gpu::block_threads + threadIdx.x;
    if (i < n) atomicAdd(&table[(keys[i] >> shift) % Sort::digits], 1);
  }
  __syncthreads();
  counts[threadIdx.x * gridDim.x + blockIdx.x] = table[threadIdx.x];
}

__device__ unsigned lanes_with_same(unsigned digit) {
  unsigned same = gpu::whole_warp;
#pragma unroll
  for (unsigned bit = 1; bit < Sort::digits; bit *= 2) {
    const unsigned set = __ballot_sync(gpu::whole_warp, digit & bit);
    same &= digit & bit ? set : ~set;
  }
  return same;
}

/// Sorts a tile stably in shared memory first, so that its stores come in runs.
__global__ void scatter_keys(int n, const unsigned* __restrict__ from, int shift,
                             const unsigned* __restrict__ places, unsigned* __restrict__ to) {
  __shared__ unsigned seen[gpu::block_warps][Sort::digits];
  __shared__ unsigned tile_to_all[Sort::digits];
  __shared__ unsigned tile[sort_tile];
  const int t = threadIdx.x, lane = t % gpu::warp_threads, warp = t / gpu::warp_threads;
  const int first = blockIdx.x * sort_tile;
  const auto digit_of = [&](unsigned key) { return (key >> shift) % Sort::digits; };
  for (int w = 0; w < gpu::block_warps; ++w) seen[w][t] = 0;
  unsigned keys[sort_rounds], ranks[sort_rounds];
#pragma unroll
  for (int k = 0; k < sort_rounds; ++k) {
    const int i = first + (warp * sort_rounds + k) * gpu::warp_threads + lane;
    // Places past the end sort last, and are dropped.
    keys[k] = i < n ? from[i] : ~0U;
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < sort_rounds; ++k) {
    const unsigned digit = digit_of(keys[k]);
    const unsigned same = lanes_with_same(digit);
    ranks[k] = seen[warp][digit] + __popc(same & ((1U << lane) - 1));
    __syncwarp();
    if (same >> lane == 1) seen[warp][digit] = ranks[k] + 1;
    __syncwarp();
  }
  __syncthreads();
  // Thread t turns the warps' counts of digit t into places in the tile.
  unsigned count = 0;
  for (int w = 0; w < gpu::block_warps; ++w) count += seen[w][t];
  unsigned place = gpu::block_prefix(count);
  tile_to_all[t] = places[t * gridDim.x + blockIdx.x] - place;
  for (int w = 0; w < gpu::block_warps; ++w) {
    const unsigned of_warp = seen[w][t];
    seen[w][t] = place;
    place += of_warp;
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < sort_rounds; ++k) tile[seen[warp][digit_of(keys[k])] + ranks[k]] = keys[k];
  __syncthreads();
  for (int at = t; at < min(sort_tile, n - first); at += gpu::block_threads) {
    to[tile_to_all[digit_of(tile[at])] + at] = tile[at];
  }
}

}  // namespace

void solve(Cuda, const Sort& p, lm::Observer* observer) {
  const int n = p.n;
  const int tiles = gpu::blocks_for(n, sort_tile);
  const int counts = tiles * Sort::digits;
  const gpu::Array<unsigned> keys(p.keys, n), spare(n);
  const gpu::Array<unsigned> places(counts), scratch(scan_scratch_words(counts));
  for (int shift = 0; shift < 32; shift += 8) {
    const lm::ScopedStage stage(observer, "pass", p.pass_work());
    const unsigned* from = shift % 16 == 0 ? keys.data() : spare.data();
    unsigned* to = shift % 16 == 0 ? spare.data() : keys.data();
    count_digits<<<tiles, gpu::block_threads>>>(n, from, shift, places.data());
    launch_scan({counts, places.data(), places.data()}, scratch.data());
    scatter_keys<<<tiles, gpu::block_threads>>>(n, from, shift, places.data(), to);
  }
  keys.download(p.keys);
}

}  // namespace meparalel
