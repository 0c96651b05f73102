#pragma once

#include <cstdint>

namespace grainpack {

/// Picks a random start.
struct Seed {
  std::uint64_t value = 1;
  /// Counts the fresh starts of one job.
  std::uint32_t start = 0;
  /// Counts the times that stuck grains were given new places since that start.
  std::uint32_t round = 0;
};

}  // namespace grainpack
