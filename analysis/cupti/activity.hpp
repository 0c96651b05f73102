// CUPTI's records of what the GPU did and what the host asked of it, in the times of `now()`.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <unordered_map>

#include "analysis/core/recording/nvtx_ranges.hpp"

namespace meparalel {

struct Activity {
  struct Work {
    /// Without its name and its call's times. `begin` is absent if it did not run to its end.
    Operation operation;
    /// A kernel's, in memory that CUPTI keeps.
    const char* symbol = nullptr;
    std::uint32_t call = 0;
  };
  struct HostCall {
    const char* name = nullptr;
    Period time;
    /// The runtime and the driver share the numbers of most errors.
    std::uint32_t error = 0;
  };

  std::vector<Work> work;
  /// By CUPTI's number, which a call shares with those that it makes. This holds the outermost.
  std::unordered_map<std::uint32_t, HostCall> calls;
  std::vector<Allocation> allocations;
  /// By their numbers. One that is still open ends at infinity.
  std::unordered_map<std::uint32_t, NvtxRange> ranges;
  /// The GPUs that did the work.
  std::set<int> devices;
  std::size_t lost = 0;
};

/// Records from its construction on. A process has at most one at a time.
class ActivityLog {
 public:
  /// Throws std::runtime_error.
  explicit ActivityLog(bool nvtx);
  ActivityLog(const ActivityLog&) = delete;
  ActivityLog& operator=(const ActivityLog&) = delete;
  ~ActivityLog();

  /// Work and calls before this time are dropped. It starts at 0.
  static double opening();
  static void open_at(double time);

  /// Shows the records of the work that is done.
  static void look(const std::function<void(const Activity&)>& reader);
  static Activity take();
};

}  // namespace meparalel
