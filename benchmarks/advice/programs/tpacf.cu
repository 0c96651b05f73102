// Two-point angular correlation: weighted counts of pairs of galaxies, by the logarithm of their
// separation on the sky, between an observed catalogue and several random ones.
//   contended_atomics: give each lane its own copy of the block's histogram.
#include "benchmarks/advice/programs/common.cuh"

constexpr int galaxies = 1 << 16;  // in each catalogue
constexpr int catalogues = 20;     // random ones, which follow the observed one in memory
constexpr int bins = 16;           // each for half the squared chord of the one before
constexpr int block = 256;
constexpr int span = 2048;  // partners for each block, few enough for 32-bit counts

struct alignas(16) Galaxy {
  float x, y, z;
  unsigned weight;
};

template <int copies>
__global__ void count_pairs(const Galaxy* observed, const Galaxy* random,
                            unsigned long long* counts) {
  __shared__ Galaxy tile[block];
  __shared__ unsigned histogram[bins * copies];
  for (int i = threadIdx.x; i < bins * copies; i += block) histogram[i] = 0;
  const Galaxy own = observed[blockIdx.x * block + threadIdx.x];
  const int copy = threadIdx.x % copies;
  for (int first = 0; first < span; first += block) {
    tile[threadIdx.x] = random[blockIdx.y * span + first + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < block; ++j) {
      const Galaxy other = tile[j];
      const float cosine = own.x * other.x + own.y * other.y + own.z * other.z;
      const float separation = fmaxf(0.5f - 0.5f * cosine, 1e-9f);
      const int bin = min(int(-__log2f(separation)), bins - 1);
      const unsigned weight = own.weight * other.weight;
      atomicAdd(&histogram[bin * copies + copy], weight);  // fault: contended_atomics
    }
    __syncthreads();
  }
  if (threadIdx.x < bins) {
    unsigned sum = 0;
    for (int c = 0; c < copies; ++c) sum += histogram[threadIdx.x * copies + c];
    atomicAdd(&counts[threadIdx.x], sum);
  }
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"contended_atomics"});
  const auto kernel = mends.has("contended_atomics") ? count_pairs<32> : count_pairs<1>;
  std::vector<Galaxy> host_sky((1 + catalogues) * galaxies);
  for (unsigned i = 0; i < host_sky.size(); ++i) {
    const float z = uniform(1, i, -1, 1), angle = uniform(2, i, 0, 6.2831853f);
    const float radius = sqrtf(1 - z * z);
    host_sky[i] = {radius * cosf(angle), radius * sinf(angle), z, 1 + random_bits(3, i) % 4};
  }
  return measure("tpacf", [&] {
    DeviceBuffer<Galaxy> sky(host_sky);
    DeviceBuffer<unsigned long long> counts(bins);
    counts.zero();
    const dim3 grid(galaxies / block, galaxies / span);
    for (int c = 1; c <= catalogues; ++c)
      kernel<<<grid, block>>>(sky.data(), sky.data() + c * galaxies, counts.data());
    unsigned long long result[bins];
    counts.download(result);
    double sum = 0;
    for (int b = 0; b < bins; ++b) sum += std::ldexp(double(result[b]), b);  // bins weigh alike
    return sum;
  });
}
