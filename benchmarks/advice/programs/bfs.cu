// Breadth-first searches of a random graph, level by level, from many sources.
// It has no fault: the neighbours are scattered whatever the layout, and the edge lists are
// already stored by columns.
#include "benchmarks/advice/programs/common.cuh"

constexpr int nodes = 1 << 23, degree = 8, sources = 80, block = 256;

__global__ void connect(int* edges) {
  const unsigned i = blockIdx.x * block + threadIdx.x;
  edges[i] = random_bits(1, i) % nodes;
}

__global__ void expand(const int* __restrict__ edges, int* depth, int level, int* grew) {
  const int node = blockIdx.x * block + threadIdx.x;
  bool found = false;
  if (depth[node] == level) {
    for (int k = 0; k < degree; ++k) {
      const int other = edges[k * nodes + node];
      if (depth[other] >= 0) continue;
      depth[other] = level + 1;
      found = true;
    }
  }
  if (__syncthreads_or(found) && threadIdx.x == 0) *grew = level + 1;
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {});
  return measure("bfs", [&] {
    DeviceBuffer<int> edges(nodes * degree), depth(nodes), grew(1);
    connect<<<nodes / block * degree, block>>>(edges.data());
    for (int source = 0; source < sources; ++source) {
      CHECK(cudaMemset(depth.data(), 0xff, depth.bytes()));
      CHECK(cudaMemset(depth.data() + source, 0, sizeof(int)));
      grew.zero();
      for (int level = 0, deepest = 0; deepest == level; grew.download(&deepest)) {
        for (int batch = 0; batch < 7; ++batch)
          expand<<<nodes / block, block>>>(edges.data(), depth.data(), level++, grew.data());
      }
      add_to_checksum(depth);
    }
    return checksum();
  });
}
