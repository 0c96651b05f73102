// A decaying shear flow on a periodic D2Q9 lattice Boltzmann grid, stepped by replaying a graph.
//   strided_access: store an array for each direction instead of nine values for each cell.
#include "benchmarks/advice/programs/common.cuh"

constexpr int side = 2048;  // a power of two, so that a mask wraps it
constexpr int cells = side * side, directions = 9;
constexpr int steps_in_graph = 20;  // even, so that a replay ends in the buffer where it began
constexpr int replays = 40;
constexpr int block = 256;
constexpr float relaxation = 1.2f;  // well inside the stable range, 0 to 2

__device__ int step_x(int q) { return q % 3 - 1; }
__device__ int step_y(int q) { return q / 3 - 1; }

template <bool planar>
__device__ int slot(int cell, int q) {
  return planar ? q * cells + cell : cell * directions + q;
}

__device__ float equilibrium(int q, float density, float u, float v) {
  const float weight = (step_x(q) ? 1.f / 6 : 2.f / 3) * (step_y(q) ? 1.f / 6 : 2.f / 3);
  const float along = step_x(q) * u + step_y(q) * v;
  return weight * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (u * u + v * v));
}

template <bool planar>
__global__ void start_flow(float* lattice) {
  const int cell = blockIdx.x * block + threadIdx.x;
  const float u = 0.05f * sinpif(cell / side / 64.f), v = uniform(1, cell, -0.02f, 0.02f);
  for (int q = 0; q < directions; ++q) lattice[slot<planar>(cell, q)] = equilibrium(q, 1, u, v);
}

// Also writes the speed of the flow, where `speeds` is not null.
template <bool planar>
__global__ void stream_and_collide(const float* __restrict__ from, float* __restrict__ to,
                                   float* speeds) {
  const int cell = blockIdx.x * block + threadIdx.x, x = cell % side, y = cell / side;
  float f[directions], density = 0, u = 0, v = 0;
  for (int q = 0; q < directions; ++q) {
    const int source = ((y - step_y(q)) & (side - 1)) * side + ((x - step_x(q)) & (side - 1));
    f[q] = from[slot<planar>(source, q)];  // fault: strided_access
    density += f[q];
    u += step_x(q) * f[q];
    v += step_y(q) * f[q];
  }
  u /= density;
  v /= density;
  for (int q = 0; q < directions; ++q) {
    const float relaxed = f[q] + relaxation * (equilibrium(q, density, u, v) - f[q]);
    to[slot<planar>(cell, q)] = relaxed;  // fault: strided_access
  }
  if (speeds) speeds[cell] = sqrtf(u * u + v * v);
}

template <bool planar>
double simulate() {
  DeviceBuffer<float> even(cells * directions), odd(cells * directions), speeds(cells);
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  CHECK(cudaStreamCreate(&stream));
  start_flow<planar><<<cells / block, block, 0, stream>>>(even.data());
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int s = 1; s <= steps_in_graph; ++s) {
    const float* from = s % 2 ? even.data() : odd.data();
    float* to = s % 2 ? odd.data() : even.data();
    float* output = s == steps_in_graph ? speeds.data() : nullptr;
    stream_and_collide<planar><<<cells / block, block, 0, stream>>>(from, to, output);
  }
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&replay, graph));
  for (int r = 0; r < replays; ++r) CHECK(cudaGraphLaunch(replay, stream));
  CHECK(cudaStreamSynchronize(stream));
  CHECK(cudaGraphExecDestroy(replay));
  CHECK(cudaGraphDestroy(graph));
  CHECK(cudaStreamDestroy(stream));
  return checksum(speeds);
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"strided_access"});
  return measure("lbm", mends.has("strided_access") ? simulate<true> : simulate<false>);
}
