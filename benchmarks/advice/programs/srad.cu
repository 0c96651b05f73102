// Speckle-reducing anisotropic diffusion of ultrasound frames, with NVTX ranges. Every iteration
// measures the speckle in a quiet region, the first rows.
//   unintended_fp64: write the conductance's constants as floats.
//   idle_gaps: measure the speckle on the device instead of reading the region back.
#include <nvtx3/nvToolsExt.h>

#include "benchmarks/advice/programs/common.cuh"

constexpr int side = 2048, pixels = side * side, region = 8 * side;
constexpr int frames = 60, iterations = 50;  // even, so that a frame ends where it began
constexpr int block = 256;
constexpr float time_step = 0.1f;  // stable up to 0.25
constexpr float grey = 1.5f;       // the mean level; moments about it do not cancel

// The squared coefficient of variation, from the region's moments about grey.
__host__ __device__ float speckle_of(float sum, float squares) {
  const float mean = sum / region;
  return (squares / region - mean * mean) / ((grey + mean) * (grey + mean));
}

// One block of 1024 threads.
__global__ void measure_speckle(const float* image, float* speckle) {
  __shared__ float2 partial[32];
  float sum = 0, squares = 0;
  for (int first = 0; first < region; first += 1024) {
    const float value = image[first + threadIdx.x] - grey;
    sum += value, squares += value * value;
  }
  sum = warp_sum(sum), squares = warp_sum(squares);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = {sum, squares};
  __syncthreads();
  sum = warp_sum(partial[threadIdx.x % 32].x), squares = warp_sum(partial[threadIdx.x % 32].y);
  if (threadIdx.x == 0) *speckle = speckle_of(sum, squares);
}

// The pixel `dx` and `dy` away from pixel `i`; the frame wraps around.
__device__ int beside(int i, int dx, int dy) { return (i + dy * side + dx) & (pixels - 1); }

template <bool single>
__global__ void conduct(const float* image, const float* speckle, float* conductance) {
  const int i = blockIdx.x * block + threadIdx.x;
  const float scale = 1 / image[i], q0 = *speckle;
  const float n = image[beside(i, 0, -1)] * scale - 1, s = image[beside(i, 0, 1)] * scale - 1;
  const float w = image[beside(i, -1, 0)] * scale - 1, e = image[beside(i, 1, 0)] * scale - 1;
  const float slope = n * n + s * s + w * w + e * e, bend = n + s + w + e;
  if constexpr (single) {
    const float level = 1.0f + 0.25f * bend;
    const float spread = 0.5f * slope - 0.0625f * bend * bend;
    const float q = spread / (level * level);
    conductance[i] = fminf(expf((q0 - q) / (q0 * (1.0f + q0))), 1.0f);
  } else {
    const float level = 1.0 + 0.25 * bend;                    // fault: unintended_fp64
    const float spread = 0.5 * slope - 0.0625 * bend * bend;  // fault: unintended_fp64
    const float q = spread / (level * level);
    conductance[i] = fmin(exp((q0 - q) / (q0 * (1.0 + q0))), 1.0);  // fault: unintended_fp64
  }
}

__global__ void diffuse(const float* image, const float* conductance, float* next) {
  const int i = blockIdx.x * block + threadIdx.x, south = beside(i, 0, 1), east = beside(i, 1, 0);
  const float own = image[i];
  float flow = conductance[i] * (image[beside(i, 0, -1)] + image[beside(i, -1, 0)] - 2 * own);
  flow += conductance[south] * (image[south] - own) + conductance[east] * (image[east] - own);
  next[i] = own + time_step * flow;
}

void measure_on_host(const float* image, DeviceBuffer<float>& speckle) {
  static float values[region];
  CHECK(cudaMemcpy(values, image, sizeof values, cudaMemcpyDeviceToHost));
  double sum = 0, squares = 0;
  for (float value : values) sum += value - grey, squares += (value - grey) * (value - grey);
  const float result = speckle_of(sum, squares);
  speckle.upload(&result);
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"unintended_fp64", "idle_gaps"});
  const auto find_conductance = mends.has("unintended_fp64") ? conduct<true> : conduct<false>;
  const bool on_device = mends.has("idle_gaps");
  return measure("srad", [&] {
    DeviceBuffer<float> even(pixels), odd(pixels), conductance(pixels), speckle(1);
    for (int frame = 0; frame < frames; ++frame) {
      nvtxRangePushA("frame");
      randomise(even, frame + 1, grey - 0.5f, grey + 0.5f);
      for (int i = 0; i < iterations; ++i) {
        float *image = (i % 2 ? odd : even).data(), *next = (i % 2 ? even : odd).data();
        nvtxRangePushA("statistics");
        if (on_device)
          measure_speckle<<<1, 1024>>>(image, speckle.data());
        else
          measure_on_host(image, speckle);
        nvtxRangePop();
        nvtxRangePushA("diffusion");
        find_conductance<<<pixels / block, block>>>(image, speckle.data(), conductance.data());
        diffuse<<<pixels / block, block>>>(image, conductance.data(), next);
        nvtxRangePop();
      }
      add_to_checksum(even);
      nvtxRangePop();
    }
    return checksum();
  });
}
