// Looks up cross sections at random energies, in a table too large for the caches.
// It has no fault: the energies are drawn as they are needed, and each wants one number.
#include "benchmarks/advice/programs/common.cuh"

constexpr int entries = 1 << 26, particles = 1 << 21, collisions = 16, batches = 120, block = 256;

__global__ void collide(const float* __restrict__ table, float* __restrict__ tallies, int batch) {
  const int i = blockIdx.x * block + threadIdx.x;
  unsigned energy = random_bits(batch, i);
  float tally = 0;
  for (int k = 0; k < collisions; ++k) {
    const float section = table[energy % entries];
    tally += section;
    energy = random_bits(__float_as_uint(section), energy);
  }
  tallies[i] += tally;
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {});
  return measure("xsbench", [&] {
    DeviceBuffer<float> table(entries), tallies(particles);
    randomise(table, 1, 0, 1);
    tallies.zero();
    for (int batch = 0; batch < batches; ++batch)
      collide<<<particles / block, block>>>(table.data(), tallies.data(), batch);
    return checksum(tallies);
  });
}
