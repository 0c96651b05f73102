// A wave on a string, by leapfrog steps. Each step sends the state to the device and fetches it.
//   needless_copies: keep the state on the device.
//   pageable_copies: pin the state.
#include "benchmarks/advice/programs/common.cuh"

constexpr int points = 1 << 21, steps = 60, block = 256;

__global__ void kick(const float* __restrict__ height, float* __restrict__ speed) {
  const int i = blockIdx.x * block + threadIdx.x;
  speed[i] += 0.25f * (height[max(i - 1, 0)] - 2 * height[i] + height[min(i + 1, points - 1)]);
}

__global__ void drift(float* __restrict__ height, const float* __restrict__ speed) {
  const int i = blockIdx.x * block + threadIdx.x;
  height[i] += speed[i];
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"needless_copies", "pageable_copies"});
  std::vector<float> host_height = random_vector(points, 1, -1, 1), host_speed(points);
  return measure("wave", [&] {
    const bool pinned = mends.has("pageable_copies"), resident = mends.has("needless_copies");
    const Pin pin_height(host_height, pinned), pin_speed(host_speed, pinned);
    DeviceBuffer<float> height(points), speed(points);
    for (int step = 0; step < steps; ++step) {
      if (!resident || step == 0) {
        height.upload(host_height.data());
        speed.upload(host_speed.data());
      }
      kick<<<points / block, block>>>(height.data(), speed.data());
      drift<<<points / block, block>>>(height.data(), speed.data());
      if (!resident || step == steps - 1) {
        height.download(host_height.data());
        speed.download(host_speed.data());
      }
    }
    return checksum(height);
  });
}
