// Offsets into arrays of variable-length rows. Row i is [start[i], start[i + 1]).
#pragma once

#include <cstdint>

#include "lm_optimizer/exec/executor.hpp"

namespace lm {

/// Turns row lengths, in all slots but the last, into starts, and returns the total.
/// Throws std::length_error if that does not fit 32 bits.
Index lengths_to_starts(Executor& exec, View<std::uint32_t> lengths);

/// Sets `start[k]` to the first place in `sorted_keys` that holds k or more.
void starts_of_keys(Executor& exec, View<const std::uint32_t> sorted_keys,
                    View<std::uint32_t> start);

/// The first place in `sorted` that holds `key` or more.
LM_HOST_DEVICE inline Index lower_bound(View<const std::uint32_t> sorted, Index key) {
  if (sorted.size == 0) return 0;
  Index first = 0;
  for (Index length = sorted.size; length > 1; length -= length / 2) {
    first += sorted[first + length / 2 - 1] < key ? length / 2 : 0;
  }
  return first + (sorted[first] < key ? 1 : 0);
}

/// to[i] = from[order[i]], or zero where that is past the end.
template <class T>
struct Gather {
  View<const std::uint32_t> order;
  View<const T> from;
  View<T> to;

  LM_HOST_DEVICE void operator()(Index i) const {
    to[i] = order[i] < from.size ? from[order[i]] : T{};
  }
};

struct SumLengths {
  View<const std::uint32_t> lengths;

  LM_HOST_DEVICE Index operator()(Index i) const { return lengths[i]; }
};

struct FindKeyStart {
  View<const std::uint32_t> sorted_keys;
  View<std::uint32_t> start;

  LM_HOST_DEVICE void operator()(Index key) const {
    start[key] = static_cast<std::uint32_t>(lower_bound(sorted_keys, key));
  }
};

}  // namespace lm
