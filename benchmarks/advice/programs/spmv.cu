// Solves x = b + A x by fixed-point iteration, for a random sparse matrix in CSR form, with a warp
// for each row. It has no fault and no mend: no ordering brings the gathers of a random graph
// together.
#include "benchmarks/advice/programs/common.cuh"

constexpr int rows = 1 << 19;
constexpr int shortest = 96, longest = 160;  // entries in a row; 540 MB in all
constexpr int iterations = 500;              // even, so that the run ends where it began
constexpr int block = 256, warps = block / 32;
constexpr float largest_entry = 0.15f;  // a spectral radius of 0.98, so it converges, slowly

__global__ void make_columns(int* columns, int entries) {
  const int i = blockIdx.x * block + threadIdx.x;
  if (i < entries) columns[i] = random_bits(2, i) % rows;
}

__global__ void multiply_add(const int* __restrict__ starts, const int* __restrict__ columns,
                             const float* __restrict__ values, const float* __restrict__ b,
                             const float* __restrict__ x, float* __restrict__ next) {
  const int row = blockIdx.x * warps + threadIdx.x / 32, lane = threadIdx.x % 32;
  const int end = starts[row + 1];
  float sum = 0;
  // Streaming loads keep the matrix from pushing x out of the caches.
  for (int i = starts[row] + lane; i < end; i += 32)
    sum += __ldcs(&values[i]) * x[__ldcs(&columns[i])];
  sum = warp_sum(sum);
  if (lane == 0) next[row] = b[row] + sum;
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {});
  std::vector<int> host_starts(rows + 1);
  for (int row = 0; row < rows; ++row)
    host_starts[row + 1] =
        host_starts[row] + shortest + random_bits(1, row) % (longest - shortest + 1);
  const int entries = host_starts[rows];
  const std::vector<float> host_b = random_vector(rows, 4, -1, 1);
  return measure("spmv", [&] {
    DeviceBuffer<int> starts(host_starts), columns(entries);
    DeviceBuffer<float> values(entries), b(host_b), even(rows), odd(rows);
    make_columns<<<(entries + block - 1) / block, block>>>(columns.data(), entries);
    randomise(values, 3, -largest_entry, largest_entry);
    randomise(even, 5, -1, 1);
    for (int i = 0; i < iterations; ++i) {
      float *x = (i % 2 ? odd : even).data(), *next = (i % 2 ? even : odd).data();
      multiply_add<<<rows / warps, block>>>(starts.data(), columns.data(), values.data(), b.data(),
                                            x, next);
    }
    return checksum(even);
  });
}
