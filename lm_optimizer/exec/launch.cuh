// Turns kernel structs into CUDA kernels. A .cu file includes this and the kernels' header, and
// names each kernel in LM_DEVICE_FOR_EACH or LM_DEVICE_REDUCE.
#pragma once

#include <algorithm>
#include <cstring>

#include "lm_optimizer/exec/cuda_executor.cuh"
#include "lm_optimizer/exec/device.hpp"

namespace lm::device {

inline constexpr int block_size = 128;
inline constexpr int reduce_block_size = 256;
inline constexpr int most_reduce_blocks = 1024;

template <class Kernel>
__global__ void __launch_bounds__(block_size) run(Index count, const Kernel kernel) {
  const Index i = Index{blockIdx.x} * block_size + threadIdx.x;
  if (i < count) kernel(i);
}

template <class Kernel, class Value>
__global__ void __launch_bounds__(reduce_block_size)
    run_and_reduce(Index count, const Kernel kernel, const std::uint32_t* rows, Value* partials) {
  // Bytes, because shared variables cannot have constructors.
  __shared__ alignas(Value) unsigned char storage[reduce_block_size * sizeof(Value)];
  auto* tree = reinterpret_cast<Value*>(storage);

  Value own{};
  const Index stride = Index{gridDim.x} * reduce_block_size;
  for (Index i = Index{blockIdx.x} * reduce_block_size + threadIdx.x; i < count; i += stride) {
    own += kernel(rows != nullptr ? Index{rows[i]} : i);
  }
  tree[threadIdx.x] = own;
  for (unsigned half = reduce_block_size / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) tree[threadIdx.x] += tree[threadIdx.x + half];
  }
  if (threadIdx.x == 0) partials[blockIdx.x] = tree[0];
}

template <class Kernel>
void for_each(Executor& exec, Index count, const Kernel& kernel) {
  if (count == 0) return;
  const auto blocks = static_cast<unsigned>(divide_up(count, block_size));
  run<<<blocks, block_size, 0, static_cast<CudaExecutor&>(exec).stream()>>>(count, kernel);
  check(cudaGetLastError(), "launching a kernel");
}

template <class Kernel>
ValueOf<Kernel> reduce(Executor& exec, Index count, const Kernel& kernel,
                       const std::uint32_t* rows) {
  using Value = ValueOf<Kernel>;
  static_assert(most_reduce_blocks * sizeof(Value) <= CudaExecutor::partial_bytes);
  Value total{};
  if (count == 0) return total;
  auto& cuda = static_cast<CudaExecutor&>(exec);
  auto* partials = static_cast<Value*>(cuda.partials());
  const auto blocks = static_cast<unsigned>(
      std::min<Index>(divide_up(count, reduce_block_size), most_reduce_blocks));
  run_and_reduce<<<blocks, reduce_block_size, 0, cuda.stream()>>>(count, kernel, rows, partials);
  check(cudaGetLastError(), "launching a kernel");
  cuda.synchronize();
  for (unsigned block = 0; block < blocks; ++block) total += partials[block];
  return total;
}

}  // namespace lm::device

#define LM_DEVICE_FOR_EACH(...) \
  template void lm::device::for_each(lm::Executor&, lm::Index, const __VA_ARGS__&)
#define LM_DEVICE_REDUCE(...)                                                    \
  template lm::ValueOf<__VA_ARGS__> lm::device::reduce(lm::Executor&, lm::Index, \
                                                       const __VA_ARGS__&, const std::uint32_t*)
