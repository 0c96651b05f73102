// Lennard-Jones forces from neighbour lists, on a shaken cubic lattice.
//   unintended_fp64: take the powers in single precision.
//   strided_access: store the lists by columns.
#include "benchmarks/advice/programs/common.cuh"

constexpr int side = 64, atoms = side * side * side, neighbours = 124, steps = 200, block = 128;

template <bool by_columns>
__device__ int slot(int atom, int k) {
  return by_columns ? k * atoms + atom : atom * neighbours + k;
}

template <bool by_columns>
__global__ void set_up(float4* positions, int* lists) {
  const int i = blockIdx.x * block + threadIdx.x;
  const int x = i % side, y = i / side % side, z = i / side / side;
  positions[i] = {x + uniform(1, i, -0.1f, 0.1f), y + uniform(2, i, -0.1f, 0.1f),
                  z + uniform(3, i, -0.1f, 0.1f), 0};
  for (int k = 0; k < neighbours; ++k) {
    const int cell = k + (k >= neighbours / 2);
    const int offset = cell % 5 - 2 + (cell / 5 % 5 - 2 + (cell / 25 - 2) * side) * side;
    lists[slot<by_columns>(i, k)] = (i + offset + atoms) % atoms;
  }
}

template <bool by_columns, bool single>
__global__ void forces(const float4* __restrict__ positions, const int* __restrict__ lists,
                       float* __restrict__ out) {
  const int i = blockIdx.x * block + threadIdx.x;
  const float4 own = positions[i];
  float3 force{};
  for (int k = 0; k < neighbours; ++k) {
    const int j = lists[slot<by_columns>(i, k)];  // fault: strided_access
    const float4 other = positions[j];
    const float dx = own.x - other.x, dy = own.y - other.y, dz = own.z - other.z;
    const float r2 = __fdividef(1, dx * dx + dy * dy + dz * dz), r6 = r2 * r2 * r2;
    float size;
    if constexpr (single)
      size = r2 * (48 * r6 * r6 - 24 * r6);
    else
      size = r2 * (48.0 * pow(r6, 2.0) - 24.0 * r6);  // fault: unintended_fp64
    force = {force.x + size * dx, force.y + size * dy, force.z + size * dz};
  }
  out[i] = force.x, out[atoms + i] = force.y, out[2 * atoms + i] = force.z;
}

template <bool by_columns>
double simulate(bool single) {
  DeviceBuffer<float4> positions(atoms);
  DeviceBuffer<int> lists(atoms * neighbours);
  DeviceBuffer<float> out(3 * atoms);
  set_up<by_columns><<<atoms / block, block>>>(positions.data(), lists.data());
  const auto kernel = single ? forces<by_columns, true> : forces<by_columns, false>;
  for (int step = 0; step < steps; ++step)
    kernel<<<atoms / block, block>>>(positions.data(), lists.data(), out.data());
  return checksum(out);
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"unintended_fp64", "strided_access"});
  const auto run = mends.has("strided_access") ? simulate<true> : simulate<false>;
  return measure("md", [&] { return run(mends.has("unintended_fp64")); });
}
