// What the GPU's hardware counted. Every count adds up over launches; the ratios derive from them.
#pragma once

#include <array>
#include <cmath>
#include <string_view>

namespace meparalel {

/// Stands for what was not measured. It spreads through arithmetic, and fails every comparison.
inline constexpr double absent = NAN;

inline bool known(double value) { return std::isfinite(value); }

/// The two counts of a ratio may come from different passes, so a share can exceed 1 by a little.
double capped_share(double part, double whole = 1);

enum class Count {
  seconds,
  dram_read_bytes,
  dram_write_bytes,
  l1_sectors,
  l1_hits,
  l2_sectors,
  l2_hits,
  warp_instructions,
  thread_instructions,
  integer_instructions,
  fp32_instructions,
  fp64_instructions,
  fp32_adds,
  fp32_multiplies,
  fp32_fused,
  fp64_adds,
  fp64_multiplies,
  fp64_fused,
  conversions,
  load_sectors,
  store_sectors,
  loaded_bytes,
  stored_bytes,
  /// Copied from global to shared memory without passing through registers.
  staged_bytes,
  local_load_sectors,
  local_store_sectors,
  /// Of atomics on global memory that return a value, and that do not.
  atomic_sectors,
  reduction_sectors,
  l1_wavefronts,
  shared_wavefronts,
  load_conflicts,
  store_conflicts,
  shared_atomics,
  shared_atomic_wavefronts,
  // Summed over the warps, in cycles.
  warps_active,
  stalled_on_memory,
  stalled_on_shared,
  stalled_on_barrier,
  stalled_on_arithmetic,
  // A share of the peak, times the launch's seconds.
  occupied_seconds,
  l1_busy_seconds,
  l2_busy_seconds,
  issue_busy_seconds,
  integer_busy_seconds,
  fp64_busy_seconds,
  tensor_busy_seconds,
  /// The unit for special functions and conversions.
  special_busy_seconds,
  /// The requests to L1 and shared memory, and those from L1 to L2.
  l1_request_seconds,
  l2_request_seconds,
  /// The L2 cache's answers.
  l2_reply_seconds,
  /// The L2 cache's adders: their mean, and the busiest.
  atomic_mean_seconds,
  atomic_busy_seconds,
};

struct Metric {
  /// In stored profiles.
  std::string_view key;
  /// In CUPTI and Nsight Compute.
  const char* name;
  /// Its name on the chips that lack the first, such as those of the RTX 50 cards.
  const char* other_name = nullptr;
};

inline constexpr std::size_t metric_count = static_cast<int>(Count::atomic_busy_seconds) + 1;

/// In the order of `Count`.
extern const std::array<Metric, metric_count> metrics;

/// The shares of their peaks at which the GPU's units work.
struct Utilisation {
  double dram = 0;
  double l2 = 0;
  double l1 = 0;
  /// The busiest of the L2 cache's adders.
  double atomic = 0;
  /// The busier of instruction issue and the integer unit.
  double issue = 0;
  double fp64 = 0;
  double tensor = 0;
  /// Special functions and conversions.
  double special = 0;

  double arithmetic() const {
    return std::fmax(std::fmax(issue, fp64), std::fmax(tensor, special));
  }
  double memory() const { return std::fmax(std::fmax(dram, l2), std::fmax(l1, atomic)); }
  double busiest() const { return std::fmax(memory(), arithmetic()); }
  /// The name of the busiest unit.
  std::string_view busiest_unit() const;
};

/// A count that the GPU lacks is `absent`, and so is a ratio of nothing.
struct Counters {
  static constexpr double sector_bytes = 32;

  std::array<double, metric_count> values{};

  /// From the metrics' values for one launch, as CUPTI gives them.
  static Counters from_metrics(const std::array<double, metric_count>& readings);

  double operator[](Count count) const { return values[static_cast<int>(count)]; }
  double& operator[](Count count) { return values[static_cast<int>(count)]; }
  void add(const Counters& more, double times = 1);

  double dram_bytes() const;
  double l2_bytes() const;
  bool uses_tensor_units() const;
  /// Absent if the tensor units ran, since their operations are not counted.
  double flops() const;
  double fp64_flops() const;
  double l1_hit_rate() const;
  double l2_hit_rate() const;
  /// Resident warps over the most that fit, on the multiprocessors while they have work.
  double occupancy() const;
  /// Of 32, those that take part in an instruction.
  double threads_per_warp() const;
  /// The bytes that threads ask of global memory, and their share of the sectors that this moves.
  double wanted_bytes() const;
  double coalescing() const;
  /// The sectors that L1 moves for local memory, and for global atomics.
  double local_sectors() const;
  double global_atomic_sectors() const;
  /// The passes over shared memory that bank conflicts cause, and their share of all.
  double conflicts() const;
  double conflict_share() const;
  /// Of the threads' instructions, for one of the three `_instructions` kinds.
  double instruction_share(Count kind) const;
  /// Of the warps' time, for one of the `stalled_on_` reasons.
  double stall_share(Count reason) const;
  /// `bandwidth` is the measured ceiling of the DRAM.
  Utilisation utilisation(double bandwidth) const;
};

}  // namespace meparalel
