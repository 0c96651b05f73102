// Advances many small Markov chains, each with its own matrix, which a thread keeps in registers.
//   local_memory: drop the launch bound that leaves each thread 32 registers.
#include "benchmarks/advice/programs/common.cuh"

constexpr int chains = 1 << 19, states = 6, steps = 100, rounds = 100, block = 256;

template <int least_blocks>
__global__ void __launch_bounds__(block, least_blocks)
    advance(const float* __restrict__ rates, float* __restrict__ shares) {
  const int chain = blockIdx.x * block + threadIdx.x;
  float rate[states][states], share[states];
  for (int i = 0; i < states; ++i) {
    share[i] = shares[i * chains + chain];
    for (int j = 0; j < states; ++j) rate[i][j] = rates[(i * states + j) * chains + chain];
  }
  for (int step = 0; step < steps; ++step) {
    float next[states] = {}, total = 0;
    for (int i = 0; i < states; ++i) {
      for (int j = 0; j < states; ++j) next[i] += rate[i][j] * share[j];  // fault: local_memory
      total += next[i];
    }
    for (int i = 0; i < states; ++i) share[i] = __fdividef(next[i], total);
  }
  for (int i = 0; i < states; ++i) shares[i * chains + chain] = share[i];
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"local_memory"});
  return measure("markov", [&] {
    DeviceBuffer<float> rates(states * states * chains), shares(states * chains);
    randomise(rates, 1, 0, 1);
    randomise(shares, 2, 0.1f, 1);
    const auto kernel = mends.has("local_memory") ? advance<1> : advance<8>;
    for (int round = 0; round < rounds; ++round)
      kernel<<<chains / block, block>>>(rates.data(), shares.data());
    return checksum(shares);
  });
}
