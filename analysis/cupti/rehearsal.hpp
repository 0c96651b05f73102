// Measures a launch by running it ahead of the program's own call, and then putting all memory
// back. The program's launch follows as if nothing had happened, and is traced like any other.
#pragma once

#include <functional>
#include <optional>

#include "analysis/cupti/code/modules.hpp"
#include "analysis/cupti/metric_set.hpp"

namespace meparalel {

/// As cuLaunchKernelEx takes it. The pointers hold as long as the call or the graph that it is of.
struct Launch {
  std::string symbol;
  CUfunction function = nullptr;
  /// Without its attributes.
  CUlaunchConfig config{};
  std::vector<CUlaunchAttribute> attributes;
  void** parameters = nullptr;
  void** extra = nullptr;
  /// If given, queues the work that must come first.
  std::function<CUresult()> prepare;

  double blocks() const { return 1.0 * config.gridDimX * config.gridDimY * config.gridDimZ; }
  double threads() const {
    return blocks() * config.blockDimX * config.blockDimY * config.blockDimZ;
  }
};

struct Measurement {
  Counters counters;
  /// None for a kernel that is brief or of a library.
  Lines lines;
  /// Why the warps could not be sampled, or empty.
  std::string unsampled;
};

/// The driver did not take the launch, or the kernel failed.
struct LaunchFailed {
  CUresult error = CUDA_SUCCESS;
};

/// In the current context, which must have no work queued. Throws LaunchFailed, and
/// std::runtime_error if CUPTI refuses.
Measurement rehearse(const Launch& launch, CUcontext context, MetricSet& set, Modules& modules);

}  // namespace meparalel
