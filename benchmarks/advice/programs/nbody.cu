// Eight independent star clusters under softened gravity, all pairs, each on its own stream.
// It has no fault: one cluster's grid is small, but together they fill the device.
//   low_occupancy: step all the clusters in one launch, which gains nothing.
#include "benchmarks/advice/programs/common.cuh"

constexpr int clusters = 8;   // as many as the device has queues by default
constexpr int stars = 16384;  // in each cluster
constexpr int steps = 240;    // even, so that the run ends in the buffer where it began
constexpr int block = 256;
constexpr float softening = 0.01f;   // squared; about the squared spacing of the stars
constexpr float time_step = 0.002f;  // the run lasts a quarter of a free fall

// A body is its position and, in w, its mass. The grid has a row for each cluster.
__global__ void advance(const float4* __restrict__ now, float4* __restrict__ next,
                        float4* __restrict__ velocities) {
  __shared__ float4 tile[block];
  const int base = blockIdx.y * stars, i = base + blockIdx.x * block + threadIdx.x;
  const float4 own = now[i];
  float ax = 0, ay = 0, az = 0;
  for (int first = 0; first < stars; first += block) {
    tile[threadIdx.x] = now[base + first + threadIdx.x];
    __syncthreads();
#pragma unroll 16
    for (int j = 0; j < block; ++j) {
      const float4 other = tile[j];
      const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
      const float inverse = rsqrtf(softening + dx * dx + dy * dy + dz * dz);
      const float pull = other.w * inverse * inverse * inverse;
      ax += pull * dx, ay += pull * dy, az += pull * dz;
    }
    __syncthreads();
  }
  float4 v = velocities[i];
  v.x += time_step * ax, v.y += time_step * ay, v.z += time_step * az;
  velocities[i] = v;
  next[i] = {own.x + time_step * v.x, own.y + time_step * v.y, own.z + time_step * v.z, own.w};
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"low_occupancy"});
  const int together = mends.has("low_occupancy") ? clusters : 1;
  std::vector<float4> host(clusters * stars);
  for (int i = 0; i < clusters * stars; ++i)
    host[i] = {uniform(1, i, -1, 1), uniform(2, i, -1, 1), uniform(3, i, -1, 1),
               uniform(4, i, 0.5f, 1.5f) / stars};
  return measure("nbody", [&] {
    DeviceBuffer<float4> even(host), odd(host.size());
    DeviceBuffer<float> velocities(4 * host.size());
    velocities.zero();
    std::vector<cudaStream_t> streams(clusters / together);
    for (cudaStream_t& stream : streams) CHECK(cudaStreamCreate(&stream));
    for (int step = 0; step < steps; ++step) {
      float4 *now = (step % 2 ? odd : even).data(), *next = (step % 2 ? even : odd).data();
      for (size_t s = 0; s < streams.size(); ++s)
        advance<<<dim3(stars / block, together), block, 0, streams[s]>>>(
            now + s * stars, next + s * stars,
            reinterpret_cast<float4*>(velocities.data()) + s * stars);
    }
    CHECK(cudaDeviceSynchronize());
    for (cudaStream_t stream : streams) CHECK(cudaStreamDestroy(stream));
    return checksum(velocities);
  });
}
