#include "lm_optimizer/exec/offsets.hpp"

#include <limits>
#include <stdexcept>

#include "lm_optimizer/exec/for_each.hpp"

namespace lm {

Index lengths_to_starts(Executor& exec, View<std::uint32_t> lengths) {
  const Index rows = lengths.size - 1;
  const Index total = reduce(exec, rows, SumLengths{lengths});
  if (total > std::numeric_limits<std::uint32_t>::max()) {
    throw std::length_error("a list would hold " + std::to_string(total) +
                            " entries, and the limit is 4.29e9");
  }
  exec.zero(lengths.data + rows, sizeof(std::uint32_t));
  if (total > 0) exec.exclusive_scan(lengths);
  return total;
}

void starts_of_keys(Executor& exec, View<const std::uint32_t> sorted_keys,
                    View<std::uint32_t> start) {
  if (exec.backend() == Backend::cuda)
    return for_each(exec, start.size, FindKeyStart{.sorted_keys = sorted_keys, .start = start});
  // A processor reads through the keys faster than it searches them.
  for_each_chunk(exec.threads(), start.size, [&](Index, Index first, Index last) {
    const Index begin = lower_bound(sorted_keys, first);
    const Index end = lower_bound(sorted_keys, last);
    std::fill(start.data + first, start.data + last, static_cast<std::uint32_t>(end));
    for (Index place = end - 1; place >= begin; --place)
      start[sorted_keys[place]] = static_cast<std::uint32_t>(place);
    for (Index key = last - 2; key >= first; --key)
      start[key] = std::min(start[key], start[key + 1]);
  });
}

}  // namespace lm
