// Solves Kepler's equation for chunks of orbits. Two host threads each feed two streams from pinned
// memory, and send the results round again.
// It has no fault: the copies hide behind the kernels.
#include <thread>

#include "benchmarks/advice/programs/common.cuh"

constexpr int chunk = 1 << 20, lanes = 4, rounds = 100, iterations = 300, block = 256;

__global__ void solve(float* anomalies) {
  const int i = blockIdx.x * block + threadIdx.x;
  const float mean = anomalies[i];
  float anomaly = mean;
  for (int k = 0; k < iterations; ++k) anomaly = mean + 0.3f * sinf(anomaly);
  anomalies[i] = anomaly;
}

// Streams two chunks. The host gives each a new first orbit between rounds.
void feed(float* host, float* device) {
  cudaStream_t streams[2];
  for (auto& stream : streams) CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  for (int turn = 0; turn < 2 * rounds; ++turn) {
    const cudaStream_t stream = streams[turn % 2];
    float *here = host + turn % 2 * chunk, *there = device + turn % 2 * chunk;
    CHECK(cudaStreamSynchronize(stream));
    here[0] = 0.01f * turn;
    CHECK(cudaMemcpyAsync(there, here, chunk * sizeof(float), cudaMemcpyDefault, stream));
    solve<<<chunk / block, block, 0, stream>>>(there);
    CHECK(cudaMemcpyAsync(here, there, chunk * sizeof(float), cudaMemcpyDefault, stream));
  }
  for (auto& stream : streams) CHECK(cudaStreamSynchronize(stream));
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {});
  std::vector<float> host = random_vector(lanes * chunk, 1, -3, 3);
  return measure("pipeline", [&] {
    const Pin pin(host);
    DeviceBuffer<float> anomalies(host.size());
    std::thread other(feed, host.data() + 2 * chunk, anomalies.data() + 2 * chunk);
    feed(host.data(), anomalies.data());
    other.join();
    return checksum(anomalies);
  });
}
