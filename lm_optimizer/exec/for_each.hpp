// Runs a kernel on any executor. A kernel is a trivially copyable struct of views whose call
// operator takes an index, and which writes only to that index's own slots.
#pragma once

#include <algorithm>
#include <vector>

#include "lm_optimizer/exec/config.hpp"
#include "lm_optimizer/exec/device.hpp"
#include "lm_optimizer/exec/executor.hpp"
#include "lm_optimizer/exec/threads.hpp"

namespace lm {

/// Host work is cut into chunks of a fixed size, so that no result depends on the thread count.
inline constexpr Index host_chunk = 512;

/// Calls `body(chunk, first, last)` on host threads. The body must not throw.
template <class Body>
void for_each_chunk(int threads, Index count, const Body& body, Index size = host_chunk) {
  const Index chunks = divide_up(count, size);
  const auto run = [&](Index chunk) {
    body(chunk, chunk * size, std::min(count, (chunk + 1) * size));
  };
  using Run = decltype(run);
  share_chunks(
      threads, chunks, [](const void* bound, Index chunk) { (*static_cast<Run*>(bound))(chunk); },
      &run);
}

/// Adds up `sum_of(first, last)` of all chunks, in their order.
template <class Sum>
auto reduce_chunks(int threads, Index count, const Sum& sum_of, Index size = host_chunk) {
  using Value = std::invoke_result_t<const Sum&, Index, Index>;
  std::vector<Value> partials(divide_up(count, size));
  for_each_chunk(
      threads, count,
      [&](Index chunk, Index first, Index last) { partials[chunk] = sum_of(first, last); }, size);
  Value total{};
  for (const Value& partial : partials) total += partial;
  return total;
}

template <class Kernel>
void for_each(Executor& exec, Index count, const Kernel& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel>);
  if constexpr (cuda_built) {
    if (exec.backend() == Backend::cuda) return device::for_each(exec, count, kernel);
  }
  for_each_chunk(exec.threads(), count, [&](Index, Index first, Index last) {
    const Kernel local = kernel;  // Stores cannot alias a copy, so its fields stay in registers.
    for (Index i = first; i < last; ++i) local(i);
  });
}

/// Combines the kernel's values with `+=`, starting from `{}`, in a tree that depends on `count`
/// alone. Every reduction goes through this function. With `rows`, it runs on the first so many of
/// those indices.
template <class Kernel>
ValueOf<Kernel> reduce(Executor& exec, Index count, const Kernel& kernel,
                       const std::uint32_t* rows = nullptr) {
  static_assert(std::is_trivially_copyable_v<Kernel>);
  if constexpr (cuda_built) {
    if (exec.backend() == Backend::cuda) return device::reduce(exec, count, kernel, rows);
  }
  return reduce_chunks(exec.threads(), count, [&](Index first, Index last) {
    const Kernel local = kernel;
    ValueOf<Kernel> partial{};
    for (Index i = first; i < last; ++i) partial += local(rows != nullptr ? Index{rows[i]} : i);
    return partial;
  });
}

}  // namespace lm
