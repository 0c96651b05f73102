#pragma once

#include <cuda_runtime.h>

#include "lm_optimizer/exec/executor.hpp"

namespace lm::device {

/// Throws if a CUDA call failed.
void check(cudaError_t status, const char* doing);

/// One stream and one memory pool on the current device.
class CudaExecutor final : public Executor {
 public:
  /// Room for the blocks' results of one reduction.
  static constexpr std::size_t partial_bytes = 1 << 18;

  explicit CudaExecutor(int host_threads);
  ~CudaExecutor() override;

  cudaStream_t stream() const { return stream_; }
  /// Pinned host memory that kernels can write.
  void* partials() const { return partials_; }

  std::string description() const override;
  double free_bytes() const override;
  void* take_memory(std::size_t bytes) override;
  void return_memory(void* memory, std::size_t bytes) noexcept override;
  void zero(void* memory, std::size_t bytes) override;
  void copy(void* to, const void* from, std::size_t bytes) override;
  void synchronize() override;
  void exclusive_scan(View<std::uint32_t> values) override;
  void sort_by_key(View<std::uint32_t> keys, View<std::uint32_t> values, Index key_limit) override;

 private:
  int device_ = 0;
  cudaStream_t stream_ = nullptr;
  cudaMemPool_t pool_ = nullptr;
  void* partials_ = nullptr;
};

}  // namespace lm::device
