// Turns a radar frame's corner: transposes it and applies a window, over and over.
//   strided_access: pass each tile through shared memory, so that the stores are contiguous too.
#include "benchmarks/advice/programs/common.cuh"

constexpr int side = 4096, tile = 32, rows = 8, turns = 600;

__global__ void turn(const float* __restrict__ in, float* __restrict__ out) {
  const int x = blockIdx.x * tile + threadIdx.x, y = blockIdx.y * tile + threadIdx.y;
  for (int j = 0; j < tile; j += rows) {
    const float value = 0.999f * in[(y + j) * side + x];
    out[x * side + y + j] = value;  // fault: strided_access
  }
}

__global__ void turn_tiled(const float* __restrict__ in, float* __restrict__ out) {
  __shared__ float held[tile][tile + 1];
  int x = blockIdx.x * tile + threadIdx.x, y = blockIdx.y * tile + threadIdx.y;
  for (int j = 0; j < tile; j += rows)
    held[threadIdx.y + j][threadIdx.x] = 0.999f * in[(y + j) * side + x];
  __syncthreads();
  x = blockIdx.y * tile + threadIdx.x, y = blockIdx.x * tile + threadIdx.y;
  for (int j = 0; j < tile; j += rows) out[(y + j) * side + x] = held[threadIdx.x][threadIdx.y + j];
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"strided_access"});
  return measure("transpose", [&] {
    DeviceBuffer<float> even(side * side), odd(side * side);
    randomise(even, 1, -1, 1);
    const auto kernel = mends.has("strided_access") ? turn_tiled : turn;
    const dim3 grid(side / tile, side / tile), block(tile, rows);
    for (int step = 0; step < turns; step += 2) {
      kernel<<<grid, block>>>(even.data(), odd.data());
      kernel<<<grid, block>>>(odd.data(), even.data());
    }
    return checksum(odd);
  });
}
