// CUPTI's records of what the GPU did and what the host asked of it, in the times of `now()`.
#pragma once

#include <cstdint>
#include <set>
#include <unordered_map>

#include "analysis/core/trace.hpp"

namespace meparalel {

struct Activity {
  struct Work {
    /// Without its name and its call's times. `begin` is absent for a counted launch.
    Operation operation;
    /// A kernel's, in memory that CUPTI keeps.
    const char* symbol = nullptr;
    std::uint32_t call = 0;
  };
  struct HostCall {
    const char* name = nullptr;
    Period time;
  };

  std::vector<Work> work;
  /// By CUPTI's number, which a call shares with those that it makes. This holds the outermost.
  std::unordered_map<std::uint32_t, HostCall> calls;
  std::vector<Allocation> allocations;
  /// The GPUs that did the work.
  std::set<int> devices;
  std::size_t lost = 0;
};

/// Records from its construction on. A process has at most one at a time.
class ActivityLog {
 public:
  /// Throws std::runtime_error.
  ActivityLog();
  ActivityLog(const ActivityLog&) = delete;
  ActivityLog& operator=(const ActivityLog&) = delete;
  ~ActivityLog();

  static Activity take();
};

}  // namespace meparalel
