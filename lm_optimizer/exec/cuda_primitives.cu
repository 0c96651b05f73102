// The only file that includes CUB, which is slow to compile.
#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "lm_optimizer/exec/buffer.hpp"
#include "lm_optimizer/exec/cuda_executor.cuh"

namespace lm::device {
namespace {

/// CUB's protocol: a first call asks how much scratch memory the second needs.
template <class Call>
void with_scratch(Executor& exec, const char* doing, const Call& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), doing);
  Buffer<std::byte> scratch(exec, static_cast<Index>(bytes));
  check(call(scratch.data(), bytes), doing);
}

}  // namespace

void CudaExecutor::exclusive_scan(View<std::uint32_t> values) {
  if (values.size == 0) return;
  with_scratch(*this, "scanning", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values.data, values.data,
                                         static_cast<std::uint32_t>(values.size), stream_);
  });
}

void CudaExecutor::sort_by_key(View<std::uint32_t> keys, View<std::uint32_t> values,
                               Index key_limit) {
  if (keys.size == 0 || key_limit <= 1) return;
  Buffer<std::uint32_t> spare_keys(*this, keys.size);
  Buffer<std::uint32_t> spare_values(*this, keys.size);
  cub::DoubleBuffer<std::uint32_t> key_pair(keys.data, spare_keys.data());
  cub::DoubleBuffer<std::uint32_t> value_pair(values.data, spare_values.data());
  const auto bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(key_limit - 1)));
  with_scratch(*this, "sorting", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, key_pair, value_pair,
                                           static_cast<std::uint32_t>(keys.size), 0, bits, stream_);
  });
  const auto bring_home = [&](View<std::uint32_t> home, const std::uint32_t* sorted) {
    if (sorted == home.data) return;
    const std::size_t bytes = home.size * sizeof(std::uint32_t);
    check(cudaMemcpyAsync(home.data, sorted, bytes, cudaMemcpyDeviceToDevice, stream_), "sorting");
  };
  bring_home(keys, key_pair.Current());
  bring_home(values, value_pair.Current());
}

}  // namespace lm::device
