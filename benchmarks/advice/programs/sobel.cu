// Sums the edges of video frames: a blur into a scratch image, and then Sobel's operator.
//   low_occupancy: blocks of 256 threads, and not of 16.
//   idle_gaps: allocate the scratch image once, and not for each frame.
#include <optional>

#include "benchmarks/advice/programs/common.cuh"

constexpr int width = 2048, height = 1024, frames = 400;

__device__ float at(const float* image, int x, int y) {
  return image[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)];
}

__global__ void blur(const float* __restrict__ in, float* __restrict__ out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * width + x] = 0.2f * (at(in, x, y) + at(in, x - 1, y) + at(in, x + 1, y) +
                               at(in, x, y - 1) + at(in, x, y + 1));
}

__global__ void add_edges(const float* __restrict__ in, float* __restrict__ edges) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float across = 0, down = 0;
  for (int k = -1; k <= 1; ++k) {
    across += (2 - abs(k)) * (at(in, x + 1, y + k) - at(in, x - 1, y + k));
    down += (2 - abs(k)) * (at(in, x + k, y + 1) - at(in, x + k, y - 1));
  }
  edges[y * width + x] += fabsf(across) + fabsf(down);
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"low_occupancy", "idle_gaps"});
  return measure("sobel", [&] {
    DeviceBuffer<float> image(width * height), edges(width * height);
    randomise(image, 1, 0, 1);
    edges.zero();
    const dim3 block = mends.has("low_occupancy") ? dim3(64, 4) : dim3(16, 1);
    const dim3 grid(width / block.x, height / block.y);
    std::optional<DeviceBuffer<float>> scratch;
    for (int frame = 0; frame < frames; ++frame) {
      if (!scratch || !mends.has("idle_gaps")) scratch.emplace(width * height);
      blur<<<grid, block>>>(image.data(), scratch->data());
      add_edges<<<grid, block>>>(scratch->data(), edges.data());
    }
    return checksum(edges);
  });
}
