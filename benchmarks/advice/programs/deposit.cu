// Deposits the charges of particles on a coarse grid, through float atomics in shared memory.
//   contended_atomics: give each lane its own copy of the grid.
#include "benchmarks/advice/programs/common.cuh"

constexpr int particles = 1 << 24, cells = 8, steps = 200, blocks = 1056, block = 256;

template <int copies>
__global__ void deposit(const float* __restrict__ places, float* density) {
  __shared__ float grid[cells][copies];
  for (int i = threadIdx.x; i < cells * copies; i += block) grid[i / copies][i % copies] = 0;
  __syncthreads();
  for (int i = blockIdx.x * block + threadIdx.x; i < particles; i += blocks * block) {
    const float place = places[i];
    const int cell = min(cells - 1, static_cast<int>(place));
    atomicAdd(&grid[cell][threadIdx.x % copies], place - cell);  // fault: contended_atomics
  }
  __syncthreads();
  if (threadIdx.x >= cells) return;
  float sum = 0;
  for (int k = 0; k < copies; ++k) sum += grid[threadIdx.x][k];
  density[blockIdx.x * cells + threadIdx.x] = sum;
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"contended_atomics"});
  return measure("deposit", [&] {
    DeviceBuffer<float> places(particles), density(blocks * cells);
    randomise(places, 1, 0, cells);
    const auto kernel = mends.has("contended_atomics") ? deposit<32> : deposit<1>;
    for (int step = 0; step < steps; ++step)
      kernel<<<blocks, block>>>(places.data(), density.data());
    return checksum(density);
  });
}
