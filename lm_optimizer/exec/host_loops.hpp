// Light loops over arrays in main memory, whatever the back end. 0 threads means all. No function
// that they call may throw.
#pragma once

#include <vector>

#include "lm_optimizer/exec/for_each.hpp"
#include "lm_optimizer/exec/host_memory.hpp"

namespace lm {

/// A shorter run of such work is done before another thread has woken.
inline constexpr Index light_chunk = 1 << 14;

inline int or_all_threads(int threads) { return threads > 0 ? threads : default_threads(); }

template <class Body>
void for_each_on_host(int threads, Index count, const Body& body) {
  const auto run = [&](Index, Index first, Index last) {
    for (Index i = first; i < last; ++i) body(i);
  };
  for_each_chunk(or_all_threads(threads), count, run, light_chunk);
}

/// As `reduce`.
template <class Value>
ValueOf<Value> reduce_on_host(int threads, Index count, const Value& value) {
  const auto run = [&](Index first, Index last) {
    ValueOf<Value> partial{};
    for (Index i = first; i < last; ++i) partial += value(i);
    return partial;
  };
  return reduce_chunks(or_all_threads(threads), count, run, light_chunk);
}

/// Whether `holds(i)` for all i.
template <class Test>
bool all_on_host(int threads, Index count, const Test& holds) {
  return reduce_on_host(threads, count, [&](Index i) -> Index { return holds(i) ? 0 : 1; }) == 0;
}

/// As the vector's own constructor, but quicker if it is long.
template <class T>
std::vector<T> long_vector(int threads, Index count) {
  std::vector<T> values;
  values.reserve(count);
  prepare_pages(threads, values.data(), count * sizeof(T));
  values.resize(count);
  return values;
}

/// The values at 0, 1, 2 and so on.
template <class Value>
std::vector<ValueOf<Value>> tabulate(int threads, Index count, const Value& value) {
  auto values = long_vector<ValueOf<Value>>(threads, count);
  for_each_on_host(threads, count, [&](Index i) { values[i] = value(i); });
  return values;
}

}  // namespace lm
