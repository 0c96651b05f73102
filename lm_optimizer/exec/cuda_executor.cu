#include "lm_optimizer/exec/cuda_executor.cuh"

#include <limits>
#include <stdexcept>

#include "lm_optimizer/exec/device.hpp"

namespace lm::device {
namespace {

/// Never launched. It shows whether this build holds code that the GPU can run.
__global__ void probe() {}

void require(cudaError_t status, const char* lack) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw BackendUnavailable(std::string(lack) + " (" + cudaGetErrorString(status) + ")");
}

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw std::runtime_error(std::string("the GPU failed while ") + doing + ": " +
                           cudaGetErrorString(status));
}

std::unique_ptr<Executor> make_executor(int host_threads, std::optional<int> turn) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw BackendUnavailable("no NVIDIA driver is installed");
  int devices = 0;
  require(cudaGetDeviceCount(&devices), "no GPU can be used");
  if (turn) require(cudaSetDevice(*turn % devices), "no GPU can be used");
  cudaFuncAttributes attributes{};
  require(cudaFuncGetAttributes(&attributes, probe), "this program cannot run on the GPU");
  return std::make_unique<CudaExecutor>(host_threads);
}

void* stream(Executor& exec) { return static_cast<CudaExecutor&>(exec).stream(); }

CudaExecutor::CudaExecutor(int host_threads) : Executor(Backend::cuda, host_threads) {
  check(cudaGetDevice(&device_), "starting");
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device_;
  require(cudaMemPoolCreate(&pool_, &properties), "the GPU has no memory pools");
  // Freed memory stays in the pool, so that scratch buffers cost no call to the driver.
  std::uint64_t keep = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keep), "starting");
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "starting");
  check(cudaMallocHost(&partials_, partial_bytes), "starting");
  // The driver sets a pool up at its first use, in some 10 ms. That is part of starting CUDA.
  cudaFreeAsync(CudaExecutor::take_memory(1), stream_);
}

CudaExecutor::~CudaExecutor() {
  cudaStreamSynchronize(stream_);
  cudaFreeHost(partials_);
  cudaStreamDestroy(stream_);
  cudaMemPoolDestroy(pool_);
}

std::string CudaExecutor::description() const {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device_), "giving its name");
  return properties.name;
}

double CudaExecutor::free_bytes() const {
  std::size_t unmapped = 0;
  std::size_t total = 0;
  std::uint64_t pooled = 0;
  std::uint64_t used = 0;
  const char* doing = "measuring its memory";
  check(cudaMemGetInfo(&unmapped, &total), doing);
  check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemCurrent, &pooled), doing);
  check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrUsedMemCurrent, &used), doing);
  return static_cast<double>(unmapped + pooled - used);
}

void* CudaExecutor::take_memory(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, bytes, pool_, stream_), "allocating memory");
  return memory;
}

void CudaExecutor::return_memory(void* memory, std::size_t /*bytes*/) noexcept {
  cudaFreeAsync(memory, stream_);
}

void CudaExecutor::zero(void* memory, std::size_t bytes) {
  if (bytes > 0) check(cudaMemsetAsync(memory, 0, bytes, stream_), "clearing memory");
}

void CudaExecutor::copy(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copying");
  synchronize();
}

void CudaExecutor::synchronize() { check(cudaStreamSynchronize(stream_), "running a kernel"); }

}  // namespace lm::device
