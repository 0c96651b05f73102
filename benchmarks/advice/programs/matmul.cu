// Products of dense matrices, by the textbook kernel with tiles in shared memory.
//   tensor_cores: multiply in TF32 fragments.
#include <mma.h>

#include "benchmarks/advice/programs/common.cuh"

constexpr int order = 2048, tile = 32, products = 80;

__global__ void multiply(const float* __restrict__ a, const float* __restrict__ b, float* c) {
  __shared__ float left[tile][tile], right[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int column = blockIdx.x * tile + x, row = blockIdx.y * tile + y;
  float sum = 0;
  for (int start = 0; start < order; start += tile) {
    left[y][x] = a[row * order + start + x];
    right[y][x] = b[(start + y) * order + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += left[y][k] * right[k][x];  // fault: tensor_cores
    __syncthreads();
  }
  c[row * order + column] = sum;
}

// Each of a block's four warps makes 64 x 64 of the product.
__global__ void multiply_fragments(const float* __restrict__ a, const float* __restrict__ b,
                                   float* c) {
  using namespace nvcuda::wmma;
  const int row = blockIdx.y * 128 + threadIdx.x / 64 * 64;
  const int column = blockIdx.x * 128 + threadIdx.x / 32 % 2 * 64;
  fragment<accumulator, 16, 16, 8, float> sums[4][4];
  fragment<matrix_a, 16, 16, 8, precision::tf32, row_major> left[4];
  fragment<matrix_b, 16, 16, 8, precision::tf32, row_major> right[4];
#pragma unroll
  for (int i = 0; i < 16; ++i) fill_fragment(sums[i / 4][i % 4], 0);
  for (int k = 0; k < order; k += 8) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      load_matrix_sync(left[i], a + (row + 16 * i) * order + k, order);
      load_matrix_sync(right[i], b + k * order + column + 16 * i, order);
    }
#pragma unroll
    for (int i = 0; i < 16; ++i)
      mma_sync(sums[i / 4][i % 4], left[i / 4], right[i % 4], sums[i / 4][i % 4]);
  }
#pragma unroll
  for (int i = 0; i < 16; ++i)
    store_matrix_sync(c + (row + i / 4 * 16) * order + column + i % 4 * 16, sums[i / 4][i % 4],
                      order, mem_row_major);
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"tensor_cores"});
  return measure("matmul", [&] {
    DeviceBuffer<float> a(order * order), b(order * order), c(order * order);
    randomise(a, 1, -1, 1);
    randomise(b, 2, -1, 1);
    for (int product = 0; product < products; ++product) {
      if (mends.has("tensor_cores"))
        multiply_fragments<<<dim3(order / 128, order / 128), 128>>>(a.data(), b.data(), c.data());
      else
        multiply<<<dim3(order / tile, order / tile), dim3(tile, tile)>>>(a.data(), b.data(),
                                                                         c.data());
    }
    return checksum(c);
  });
}
