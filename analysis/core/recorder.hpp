// The interface of the module that holds all use of CUPTI, which is opened only when it is needed.
#pragma once

#include "analysis/core/trace.hpp"

namespace meparalel {

inline constexpr const char* recorder_module = "libmeparalel_cupti.so";
/// For `meparalel run`: the folder that each process writes its trace into, and what to record.
inline constexpr const char* run_folder_variable = "MEPARALEL_RUN_FOLDER";
inline constexpr const char* run_request_file = "request";

/// What `meparalel run` records of a program.
struct RunRequest {
  bool counters = false;
  /// The window opens at cudaProfilerStart and shuts at cudaProfilerStop.
  bool capture_range = false;
  /// It opens this much later, and stays open no longer than `duration`.
  double delay = 0;
  std::optional<double> duration;
  /// The program is sent SIGTERM when the window shuts.
  bool then_stop = false;
  /// The program's start, by `now()`.
  double origin = 0;

  bool has_window() const { return capture_range || delay > 0 || duration; }
};

inline std::string untraced_remark(const std::string& cause) {
  return "The GPU was not traced (" + cause + "), so the times are the host's alone.";
}

/// Records the GPU's work from its construction on.
class Recorder {
 public:
  virtual ~Recorder() = default;

  /// The stages, for NVTX.
  virtual void enter(std::string_view stage) = 0;
  virtual void leave() noexcept = 0;

  /// Waits for the work that is queued.
  virtual void wait() = 0;
  /// Adds what was recorded until the trace's end, in the times of `now()`, with the method and any
  /// remarks on it.
  /// Returns the times spent in counting.
  virtual std::vector<Period> finish(Trace& trace) = 0;
};

}  // namespace meparalel

/// Never fails: where CUPTI refuses, `finish` says so.
extern "C" meparalel::Recorder* meparalel_make_recorder(bool counters);
