// The 256-bin histogram of an image's brightness, under a series of exposures.
//   contended_atomics: count in shared memory, and add each block's counts once.
#include "benchmarks/advice/programs/common.cuh"

constexpr int pixels = 1 << 22, bins = 256, exposures = 150, blocks = 1056;

__device__ int bin_of(float brightness, float gain) {
  return min(bins - 1, static_cast<int>(brightness * gain * bins));
}

__global__ void count(const float* __restrict__ image, float gain, unsigned* counts) {
  for (int i = blockIdx.x * bins + threadIdx.x; i < pixels; i += blocks * bins) {
    const int bin = bin_of(image[i], gain);
    atomicAdd(&counts[bin], 1);  // fault: contended_atomics
  }
}

__global__ void count_privately(const float* __restrict__ image, float gain, unsigned* counts) {
  __shared__ unsigned own[bins];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * bins + threadIdx.x; i < pixels; i += blocks * bins)
    atomicAdd(&own[bin_of(image[i], gain)], 1);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"contended_atomics"});
  return measure("histogram", [&] {
    DeviceBuffer<float> image(pixels);
    DeviceBuffer<unsigned> counts(bins);
    randomise(image, 1, 0, 1);
    counts.zero();
    const auto kernel = mends.has("contended_atomics") ? count_privately : count;
    for (int exposure = 0; exposure < exposures; ++exposure)
      kernel<<<blocks, bins>>>(image.data(), 1 - 1e-3f * exposure, counts.data());
    return checksum(counts);
  });
}
