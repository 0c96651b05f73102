// Mixes a matrix with its transpose, through a tile in shared memory.
//   bank_conflicts: pad the tile's rows.
#include "benchmarks/advice/programs/common.cuh"

constexpr int side = 4096, tile = 32, rows = 8, passes = 1200;

template <int padding>
__global__ void mix(const float* __restrict__ in, float* __restrict__ out) {
  __shared__ float held[tile][tile + padding];
  int x = blockIdx.y * tile + threadIdx.x, y = blockIdx.x * tile + threadIdx.y;
  for (int j = 0; j < tile; j += rows) held[threadIdx.y + j][threadIdx.x] = in[(y + j) * side + x];
  __syncthreads();
  x = blockIdx.x * tile + threadIdx.x, y = blockIdx.y * tile + threadIdx.y;
  for (int j = 0; j < tile; j += rows) {
    const float across = held[threadIdx.x][threadIdx.y + j];  // fault: bank_conflicts
    out[(y + j) * side + x] = 0.999f * in[(y + j) * side + x] + 0.001f * across;
  }
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"bank_conflicts"});
  return measure("symmetrise", [&] {
    DeviceBuffer<float> even(side * side), odd(side * side);
    randomise(even, 1, -1, 1);
    const auto kernel = mends.has("bank_conflicts") ? mix<1> : mix<0>;
    const dim3 grid(side / tile, side / tile), block(tile, rows);
    for (int pass = 0; pass < passes; pass += 2) {
      kernel<<<grid, block>>>(even.data(), odd.data());
      kernel<<<grid, block>>>(odd.data(), even.data());
    }
    return checksum(even);
  });
}
