// Profiles two stages of a CUDA program. Give it an argument to read the hardware counters too.
#include <cstdio>
#include <vector>

#include "analysis/meparalel.hpp"

__global__ void saxpy(float a, const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

int main(int argc, char** /*argv*/) {
  constexpr int n = 1 << 26;
  std::vector<float> host(n, 1);
  float* x = nullptr;
  if (cudaMalloc(&x, 2 * sizeof(float) * n) != cudaSuccess) {
    std::fputs("This example needs a GPU.\n", stderr);
    return 1;
  }
  float* y = x + n;

  meparalel::Profiler profiler({.title = "saxpy", .counters = argc > 1});
  {
    const lm::ScopedStage stage(&profiler, "upload");
    for (float* to : {x, y}) cudaMemcpy(to, host.data(), sizeof(float) * n, cudaMemcpyDefault);
  }
  for (int k = 0; k < 100; ++k) {
    const lm::ScopedStage stage(&profiler, "saxpy", {.bytes = 12.0 * n, .flops = 2.0 * n});
    saxpy<<<n / 256, 256>>>(2, x, y, n);
  }
  std::fputs(profiler.finish().text().c_str(), stdout);

  cudaMemcpy(host.data(), y, sizeof(float), cudaMemcpyDefault);
  return host[0] == 201 ? 0 : 1;
}
