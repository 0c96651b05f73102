#include "analysis/core/map/signature.hpp"

namespace meparalel {
namespace {

/// Of the integer and floating-point instructions together. Addresses and loops take integers, so
/// plain floating-point code has only this share of additions and multiplications.
constexpr double least_floating_share = 0.05;
/// Code whose indices cost more is told by its data. A kernel that scales what it copies does one
/// operation for 8 bytes in fp32 and for 16 in fp64; this leaves room for a gather's indices.
constexpr double most_bytes_per_operation = 40;
/// Indices cost less than this for each operation, even with several divisions of 64 bits. Beyond
/// it the integers are the work, as in a hash whose result is scaled.
constexpr double most_integers_per_operation = 500;
/// Comparisons and special functions alone, as in a maximum, must pass this share. An integer
/// division has a reciprocal among ten instructions or more, and so stays under it.
constexpr double least_other_floating_share = 0.125;

double shared_share(const Counters& counters) {
  return capped_share(counters[Count::shared_wavefronts] / counters[Count::l1_wavefronts]);
}

}  // namespace

const std::array<Feature, feature_count> features{{
    {"integer_share", "Integer"},
    {"fp32_share", "fp32"},
    {"fp64_share", "fp64"},
    {"arithmetic_load", "Arithmetic load"},
    {"dram_load", "DRAM load"},
    {"l2_load", "L2 load"},
    {"l1_load", "L1 load"},
    {"shared_load", "Shared load"},
    {"l1_hit_rate", "L1 hits"},
    {"l2_hit_rate", "L2 hits"},
    {"coalescing", "Coalescing"},
    {"occupancy", "Occupancy"},
    {"active_threads", "Active threads"},
    {"memory_stalls", "Memory stalls"},
}};

Signature signature_of(const Counters& counters, double bandwidth) {
  const Utilisation load = counters.utilisation(bandwidth);
  return {counters.instruction_share(Count::integer_instructions),
          counters.instruction_share(Count::fp32_instructions),
          counters.instruction_share(Count::fp64_instructions),
          capped_share(load.arithmetic()),
          capped_share(load.dram),
          capped_share(load.l2),
          capped_share(load.l1),
          capped_share(load.l1) * shared_share(counters),
          counters.l1_hit_rate(),
          counters.l2_hit_rate(),
          counters.coalescing(),
          counters.occupancy(),
          capped_share(counters.threads_per_warp() / 32),
          counters.stall_share(Count::stalled_on_memory)};
}

double distance_between(const Signature& a, const Signature& b) {
  double squares = 0;
  int shared = 0;
  for (std::size_t k = 0; k < feature_count; ++k) {
    const double difference = a[k] - b[k];
    if (!known(difference)) continue;
    squares += difference * difference;
    shared += 1;
  }
  return shared > 0 ? std::sqrt(squares / shared) : 1;
}

Computation main_computation(const Counters& counters) {
  using enum Count;
  // The compiler sends a few plain moves through the tensor units too.
  if (counters.uses_tensor_units()) return Computation::tensor;
  const double integers = counters[integer_instructions];
  const auto exceeds = [&](double count, double share) {
    return count > share * (count + integers);
  };
  const auto precision = [](double singles, double doubles) {
    return doubles > singles ? Computation::fp64 : Computation::fp32;
  };

  const double singles = counters[fp32_adds] + counters[fp32_multiplies] + counters[fp32_fused];
  const double doubles = counters[fp64_adds] + counters[fp64_multiplies] + counters[fp64_fused];
  const double operations = singles + doubles;
  const bool works_on_its_data = counters.wanted_bytes() < most_bytes_per_operation * operations &&
                                 integers < most_integers_per_operation * operations;
  if (works_on_its_data || exceeds(operations, least_floating_share)) {
    return precision(singles, doubles);
  }
  if (exceeds(counters[fp32_instructions] + counters[fp64_instructions],
              least_other_floating_share)) {
    return precision(counters[fp32_instructions], counters[fp64_instructions]);
  }
  return Computation::integer;
}

MemoryLevel main_memory(const Counters& counters, double bandwidth) {
  const Utilisation load = counters.utilisation(bandwidth);
  if (load.memory() < load.arithmetic() / 10) return MemoryLevel::registers;
  if (load.dram == load.memory()) return MemoryLevel::dram;
  if (load.l2 == load.memory() || load.atomic == load.memory()) return MemoryLevel::l2;
  return shared_share(counters) > 0.5 ? MemoryLevel::shared : MemoryLevel::l1;
}

}  // namespace meparalel
