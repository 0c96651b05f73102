// How a workload uses the GPU, as a point in a space of features.
#pragma once

#include "analysis/core/counters.hpp"

namespace meparalel {

struct Feature {
  /// In JSON.
  std::string_view key;
  std::string_view title;
};

inline constexpr std::size_t feature_count = 14;

extern const std::array<Feature, feature_count> features;

/// In the order of `features`. Each is a share from 0 to 1, so none needs scaling, or is `absent`.
using Signature = std::array<double, feature_count>;

/// `bandwidth` is the measured ceiling of the DRAM.
Signature signature_of(const Counters& counters, double bandwidth);

/// The root mean square of the differences, over the features that both have; 1 if there are none.
double distance_between(const Signature& a, const Signature& b);

enum class Computation { integer, fp32, fp64, tensor };

constexpr std::string_view name(Computation computation) {
  constexpr std::array names{"integer", "fp32", "fp64", "tensor"};
  return names[static_cast<int>(computation)];
}

/// What a kernel does to its data, however much its indices cost. One that only moves data is
/// `integer`, since the counters do not tell addresses from other integers.
Computation main_computation(const Counters& counters);

enum class MemoryLevel { registers, shared, l1, l2, dram };

constexpr std::string_view name(MemoryLevel level) {
  constexpr std::array names{"registers", "shared", "L1", "L2", "DRAM"};
  return names[static_cast<int>(level)];
}

/// The level that works nearest to its peak, or the registers if the arithmetic dwarfs them all.
MemoryLevel main_memory(const Counters& counters, double bandwidth);

}  // namespace meparalel
