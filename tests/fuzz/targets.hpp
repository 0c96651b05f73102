// What the fuzzer feeds. The ordinary tests run the same functions on the seeds.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace grainpack::test {

struct FuzzTarget {
  std::string_view name;
  /// Reads the bytes as the program would. Throws InputError to refuse them, and anything else if
  /// it took them and made nonsense.
  void (*read)(std::string_view bytes);
  /// Good inputs, to start from.
  std::vector<std::string> (*seeds)();
};

std::span<const FuzzTarget> fuzz_targets();

/// Throws std::logic_error if a claim about what was read does not hold.
void insist(bool holds, const char* claim);

}  // namespace grainpack::test
