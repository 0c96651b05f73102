#include "lm_optimizer/exec/host_executor.hpp"

#include <sys/resource.h>

#include <bit>
#include <cstring>
#include <fstream>
#include <limits>
#include <new>
#include <numeric>
#include <vector>

#include "lm_optimizer/exec/buffer.hpp"
#include "lm_optimizer/exec/for_each.hpp"
#include "lm_optimizer/platform/proc_field.hpp"

namespace lm {
namespace {

constexpr std::align_val_t cache_line{64};

struct KeyedValues {
  View<std::uint32_t> keys;
  View<std::uint32_t> values;
};

/// One stable counting pass of a radix sort, on the `bits` bits from `shift` up.
void sort_by_digit(int threads, KeyedValues from, KeyedValues to, int shift, int bits) {
  const Index count = from.keys.size;
  const Index part_size = std::max<Index>(divide_up(count, threads), 1 << 14);
  const Index digits = Index{1} << bits;
  const auto digit = [&](Index i) { return (from.keys[i] >> shift) & (digits - 1); };

  std::vector<std::vector<Index>> next(divide_up(count, part_size), std::vector<Index>(digits));
  const auto tally = [&](Index part, Index first, Index last) {
    for (Index i = first; i < last; ++i) ++next[part][digit(i)];
  };
  for_each_chunk(threads, count, tally, part_size);

  Index total = 0;
  for (Index d = 0; d < digits; ++d) {
    for (auto& part : next) total += std::exchange(part[d], total);
  }

  const auto scatter = [&](Index part, Index first, Index last) {
    for (Index i = first; i < last; ++i) {
      const Index slot = next[part][digit(i)]++;
      to.keys[slot] = from.keys[i];
      to.values[slot] = from.values[i];
    }
  };
  for_each_chunk(threads, count, scatter, part_size);
}

}  // namespace

std::string HostExecutor::description() const {
  const std::string model = proc_field("/proc/cpuinfo", "model name");
  return (model.empty() ? "CPU" : model) + ", " + std::to_string(threads()) +
         (threads() == 1 ? " thread" : " threads");
}

double HostExecutor::free_bytes() const { return free_main_memory(); }

double free_main_memory(int processes) {
  double bytes = std::numeric_limits<double>::infinity();
  if (const std::string kib = proc_field("/proc/meminfo", "MemAvailable"); !kib.empty()) {
    bytes = 1024 * std::stod(kib) / processes;
  }
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  if (double container_limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container_limit) {
    bytes = std::min(bytes, container_limit / processes);
  }
  return bytes;
}

void* HostExecutor::take_memory(std::size_t bytes) { return ::operator new(bytes, cache_line); }

void HostExecutor::return_memory(void* memory) noexcept { ::operator delete(memory, cache_line); }

void HostExecutor::zero(void* memory, std::size_t bytes) {
  if (bytes > 0) std::memset(memory, 0, bytes);
}

void HostExecutor::copy(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

void HostExecutor::exclusive_scan(View<std::uint32_t> values) {
  std::uint32_t total = 0;
  for (Index i = 0; i < values.size; ++i) total += std::exchange(values[i], total);
}

void HostExecutor::sort_by_key(View<std::uint32_t> keys, View<std::uint32_t> values,
                               Index key_limit) {
  Buffer<std::uint32_t> spare_keys(*this, keys.size);
  Buffer<std::uint32_t> spare_values(*this, keys.size);
  const KeyedValues own{keys, values};
  const KeyedValues spare{spare_keys.view(), spare_values.view()};
  // Two passes of half the bits each end in the caller's arrays.
  const int bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(key_limit)) + 1) / 2;
  const int digit_bits = std::min(bits, 16);
  sort_by_digit(threads(), own, spare, 0, digit_bits);
  sort_by_digit(threads(), spare, own, digit_bits, digit_bits);
}

}  // namespace lm
