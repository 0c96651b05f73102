// A kernel is taken to run as long as its busiest unit needs. Each rule works out what the units
// would have to do without the fault.
#pragma once

#include "analysis/core/rules/rules.hpp"

namespace meparalel {

inline constexpr double warp_size = 32;
/// Mended kernels keep their busiest unit at about this share of its peak.
inline constexpr double good_share = 0.75;

/// A kernel with counters.
struct Suspect {
  const KernelProfile& kernel;
  const Counters& counters;
  /// Its longest launch.
  const Operation& launch;
  const Trace& trace;
  Utilisation load;
  /// All its lines as one, which is empty if they were not sampled.
  LineCost sampled;

  /// The share of its time that is left if the units' work falls to `mended`.
  double remaining(const Utilisation& mended) const;
  /// Of the warps' time. Absent if they were not sampled.
  double share_of(Opcode opcode) const { return sampled[opcode] / sampled.total(); }
  /// Whether its threads part in the loops that try an atomic on shared memory until it succeeds,
  /// as one on a float does.
  bool retries_atomics() const;
  /// The line whose instructions of these kinds cost most, or that does as a whole.
  std::optional<SourceLine> line_of(std::initializer_list<Opcode> opcodes) const;
  std::optional<SourceLine> line_of(Stall stall) const;
  std::optional<SourceLine> hottest_line() const;
};

struct KernelFault {
  const char* rule = "";
  std::string evidence;
  std::string advice;
  /// The share of the kernel's time that is left without it.
  double remaining = 1;
  std::optional<SourceLine> source;
};

using KernelRule = std::optional<KernelFault>(const Suspect& suspect);

// In memory_rules.cpp.
KernelRule strided_access, bank_conflicts, local_memory, contended_global_atomics,
    contended_shared_atomics;
// In execution_rules.cpp.
KernelRule divergence, low_occupancy, unintended_fp64;

/// For all fp32 products of the run at once, as one setting moves them all.
void find_tensor_work(Appraisal& appraisal);

/// None for a kernel without counters, or a trace without the GPU's ceilings.
std::optional<Suspect> suspect_of(const KernelProfile& kernel, const Trace& trace);

}  // namespace meparalel
