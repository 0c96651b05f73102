#include "analysis/harness/block.cuh"
#include "analysis/harness/gpu.hpp"
#include "analysis/kernels/matmul/problem.hpp"
#include "lm_optimizer/exec/cuda_executor.cuh"

namespace meparalel {
namespace {

/// A block makes one tile of c, from slabs of a and b that are `slab` deep.
constexpr int matmul_tile = 128;
constexpr int half_tile = matmul_tile / 2;
constexpr int slab = 8;

__device__ float4& four_at(float* values) { return *reinterpret_cast<float4*>(values); }
__device__ float4 four_at(const float* values) { return *reinterpret_cast<const float4*>(values); }

/// Each thread keeps 8 by 8 sums in registers, as four 4 by 4 squares half a tile apart, which
/// keeps its shared loads free of bank conflicts. `n` is a multiple of the tile.
__global__ void __launch_bounds__(gpu::block_threads, 2)
    multiply_tiles(const float* __restrict__ a, const float* __restrict__ b, float* c, int n) {
  // One slab is fetched while the other is used. That of a is transposed, hence the padding.
  __shared__ __align__(16) float a_slab[2][slab][matmul_tile + 4];
  __shared__ __align__(16) float b_slab[2][slab][matmul_tile];
  const int t = threadIdx.x;
  const int a_row = t / 2, a_k = t % 2 * 4;
  const int b_k = t / 32, b_column = t % 32 * 4;
  const int row = (t / 64 * 4 + t % 32 / 8) * 4;
  const int column = (t / 32 % 2 * 8 + t % 8) * 4;
  a += (blockIdx.y * matmul_tile + a_row) * n + a_k;
  b += b_k * n + blockIdx.x * matmul_tile + b_column;
  c += (blockIdx.y * matmul_tile + row) * n + blockIdx.x * matmul_tile + column;

  float sum[8][8] = {};
  float4 a_next = four_at(a);
  float4 b_next = four_at(b);
  for (int first = 0; first < n; first += 2 * slab) {
#pragma unroll
    for (int side = 0; side < 2; ++side) {
      a_slab[side][a_k][a_row] = a_next.x;
      a_slab[side][a_k + 1][a_row] = a_next.y;
      a_slab[side][a_k + 2][a_row] = a_next.z;
      a_slab[side][a_k + 3][a_row] = a_next.w;
      four_at(&b_slab[side][b_k][b_column]) = b_next;
      __syncthreads();
      if (first + (side + 1) * slab < n) {
        a_next = four_at(a += slab);
        b_next = four_at(b += slab * n);
      }
#pragma unroll
      for (int k = 0; k < slab; ++k) {
        __align__(16) float left[8], right[8];
        four_at(left) = four_at(&a_slab[side][k][row]);
        four_at(left + 4) = four_at(&a_slab[side][k][row + half_tile]);
        four_at(right) = four_at(&b_slab[side][k][column]);
        four_at(right + 4) = four_at(&b_slab[side][k][column + half_tile]);
#pragma unroll
        for (int i = 0; i < 8; ++i) {
#pragma unroll
          for (int j = 0; j < 8; ++j) sum[i][j] += left[i] * right[j];
        }
      }
    }
  }
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    float* out = c + (i / 4 * half_tile + i % 4) * n;
    four_at(out) = make_float4(sum[i][0], sum[i][1], sum[i][2], sum[i][3]);
    four_at(out + half_tile) = make_float4(sum[i][4], sum[i][5], sum[i][6], sum[i][7]);
  }
}

void copy_square(float* to, int to_width, const float* from, int from_width, int n) {
  lm::device::check(cudaMemcpy2D(to, to_width * sizeof(float), from, from_width * sizeof(float),
                                 n * sizeof(float), n, cudaMemcpyDefault),
                    "copying a matrix");
}

}  // namespace

void solve(Cuda, const Matmul& p, lm::Observer* observer) {
  const int n = p.n;
  // Zeros fill the matrices up to whole tiles, so the kernel tests no bounds.
  const int tiles = gpu::blocks_for(n, matmul_tile);
  const int padded = tiles * matmul_tile;
  gpu::Array<float> a(padded * padded), b(padded * padded), c(padded * padded);
  a.zero();
  b.zero();
  copy_square(a.data(), padded, p.a, n, n);
  copy_square(b.data(), padded, p.b, n, n);
  {
    const lm::ScopedStage stage(observer, "multiply", p.work());
    multiply_tiles<<<dim3(tiles, tiles), gpu::block_threads>>>(a.data(), b.data(), c.data(),
                                                               padded);
  }
  copy_square(p.c, n, c.data(), padded, n);
}

}  // namespace meparalel
