#include "analysis/harness/gpu.hpp"

#include "lm_optimizer/exec/cuda_executor.cuh"

namespace meparalel::gpu {

using lm::device::check;

Properties properties() {
  const char* doing = "describing itself";
  int device = 0;
  int multiprocessors = 0;
  int l2_bytes = 0;
  std::size_t free_bytes = 0;
  std::size_t all_bytes = 0;
  check(cudaGetDevice(&device), doing);
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device), doing);
  check(cudaDeviceGetAttribute(&l2_bytes, cudaDevAttrL2CacheSize, device), doing);
  check(cudaMemGetInfo(&free_bytes, &all_bytes), doing);
  return {multiprocessors, static_cast<std::size_t>(l2_bytes), free_bytes};
}

void* allocate(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocating memory");
  fill(memory, 0xff, bytes);
  return memory;
}

void release(void* memory) noexcept { cudaFree(memory); }

void* allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "pinning host memory");
  return memory;
}

void release_pinned(void* memory) noexcept { cudaFreeHost(memory); }

void fill(void* memory, int byte, std::size_t bytes) {
  if (bytes > 0) check(cudaMemsetAsync(memory, byte, bytes), "filling memory");
}

void copy(void* to, const void* from, std::size_t bytes) {
  check(cudaGetLastError(), "launching a kernel");
  if (bytes > 0) check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying");
}

void wait() {
  check(cudaGetLastError(), "launching a kernel");
  check(cudaDeviceSynchronize(), "running a kernel");
}

void evict_l2() {
  // Allocating writes the poison, which takes the place of all that the cache held.
  const Array<char> filler(2 * properties().l2_bytes);
  wait();
}

void* make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "making an event");
  return event;
}

void destroy_event(void* event) noexcept { cudaEventDestroy(static_cast<cudaEvent_t>(event)); }

void record(void* event) {
  check(cudaEventRecord(static_cast<cudaEvent_t>(event)), "recording an event");
}

double seconds_between(void* earlier, void* later) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, static_cast<cudaEvent_t>(earlier),
                             static_cast<cudaEvent_t>(later)),
        "reading its clock");
  return milliseconds * 1e-3;
}

}  // namespace meparalel::gpu
