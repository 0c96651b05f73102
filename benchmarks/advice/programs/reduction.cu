// The energy in each window of a signal, by a tree of sums in shared memory.
//   bank_conflicts: add the upper half to the lower, and not each element to its neighbour.
#include "benchmarks/advice/programs/common.cuh"

constexpr int samples = 1 << 25, block = 512, passes = 500;

template <bool sequential>
__global__ void energy(const float* __restrict__ signal, float* __restrict__ energies, float mean) {
  __shared__ float sums[block];
  const int own = threadIdx.x;
  const float value = signal[blockIdx.x * block + own] - mean;
  sums[own] = value * value;
  __syncthreads();
  if constexpr (sequential) {
    for (int half = block / 2; half > 0; half /= 2) {
      if (own < half) sums[own] += sums[own + half];
      __syncthreads();
    }
  } else {
    for (int step = 1; step < block; step *= 2) {
      const int i = 2 * step * own;
      if (i < block) sums[i] += sums[i + step];  // fault: bank_conflicts
      __syncthreads();
    }
  }
  if (own == 0) energies[blockIdx.x] = sums[0];
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"bank_conflicts"});
  return measure("reduction", [&] {
    DeviceBuffer<float> signal(samples), energies(samples / block);
    randomise(signal, 1, -1, 1);
    const auto kernel = mends.has("bank_conflicts") ? energy<true> : energy<false>;
    for (int pass = 0; pass < passes; ++pass)
      kernel<<<samples / block, block>>>(signal.data(), energies.data(), 1e-3f * pass);
    return checksum(energies);
  });
}
