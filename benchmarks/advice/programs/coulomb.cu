// The electrostatic potential on planes above a slab of charges, by direct summation. The charges
// all but cancel, so the sums need double precision. It has no fault: the map is stored with a
// stride, but only once for thousands of terms.
//   strided_access: let neighbouring threads store neighbouring points, which gains nothing.
#include "benchmarks/advice/programs/common.cuh"

constexpr int side = 1024, planes = 64;
constexpr int atoms = 4096;
constexpr int block = 256;
constexpr double spacing = 1.0 / side;  // the slab is a unit square
constexpr double plane_gap = 0.01;  // also from the slab to the first plane, so no distance is 0

struct alignas(16) Atom {
  double x, y, z, charge;
};

// The map is indexed [x][y].
template <bool along_y>
__global__ void sum_potential(const Atom* __restrict__ slab, double z, double* __restrict__ map) {
  __shared__ Atom tile[block];
  const int fast = blockIdx.x * block + threadIdx.x, slow = blockIdx.y;
  const int column = along_y ? slow : fast, row = along_y ? fast : slow;
  const double x = column * spacing, y = row * spacing;
  double potential = 0;
  for (int first = 0; first < atoms; first += block) {
    Atom staged = slab[first + threadIdx.x];
    staged.z = (staged.z - z) * (staged.z - z);  // the same for the whole plane
    tile[threadIdx.x] = staged;
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < block; ++j) {
      const Atom atom = tile[j];
      const double dx = atom.x - x, dy = atom.y - y;
      potential += atom.charge * rsqrt(atom.z + dx * dx + dy * dy);
    }
    __syncthreads();
  }
  map[column * side + row] = potential;
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"strided_access"});
  const auto kernel = mends.has("strided_access") ? sum_potential<true> : sum_potential<false>;
  std::vector<Atom> host_slab(atoms);
  for (int i = 0; i < atoms; ++i)
    host_slab[i] = {uniform(1, i, 0, 1), uniform(2, i, 0, 1), uniform(3, i, -0.1f, 0),
                    i % 2 ? 1.0 : -1.0};
  return measure("coulomb", [&] {
    DeviceBuffer<Atom> slab(host_slab);
    DeviceBuffer<double> map(side * side);
    for (int plane = 1; plane <= planes; ++plane) {
      kernel<<<dim3(side / block, side), block>>>(slab.data(), plane * plane_gap, map.data());
      add_to_checksum(map);
    }
    return checksum();
  });
}
