// The interface of the module that holds all use of CUPTI, which is opened only when it is needed.
#pragma once

#include "analysis/core/trace.hpp"

namespace meparalel {

inline constexpr const char* recorder_module = "libmeparalel_cupti.so";
/// For `meparalel run`: the folder that each process writes its trace into, the run's start in
/// nanoseconds of `now()`, and whether to count.
inline constexpr const char* run_folder_variable = "MEPARALEL_RUN_FOLDER";
inline constexpr const char* run_origin_variable = "MEPARALEL_RUN_ORIGIN";
inline constexpr const char* run_counters_variable = "MEPARALEL_RUN_COUNTERS";

inline std::string untraced_remark(const std::string& cause) {
  return "The GPU was not traced (" + cause + "), so the times are the host's alone.";
}

/// Records the GPU's work from its construction on.
class Recorder {
 public:
  virtual ~Recorder() = default;

  /// The stages, for NVTX and for choosing the launches to count.
  virtual void enter(std::string_view stage) = 0;
  virtual void leave() noexcept = 0;

  /// Waits for the work that is queued.
  virtual void wait() = 0;
  /// Adds what was recorded, in the times of `now()`, with the method and any remarks on it.
  /// Returns the times spent in counting.
  virtual std::vector<Period> finish(Trace& trace) = 0;
};

}  // namespace meparalel

/// Never fails: where CUPTI refuses, `finish` says so.
extern "C" meparalel::Recorder* meparalel_make_recorder(bool counters);
