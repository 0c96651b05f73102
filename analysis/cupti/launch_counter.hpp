// Stops the program before some of its launches, and measures them.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "analysis/core/recording/launch_sampler.hpp"
#include "analysis/cupti/activity.hpp"
#include "analysis/cupti/driver_calls.hpp"
#include "analysis/cupti/graphs.hpp"

namespace meparalel {

struct CountedLaunch {
  /// CUPTI's number of the call. The other two tell the kernels of a graph apart.
  std::uint32_t call = 0;
  std::string symbol;
  double blocks = 0;
  Measurement measurement;
};

struct Counts {
  std::vector<CountedLaunch> launches;
  /// In which the program stood still, and the GPU had done all its work. In order and apart.
  std::vector<Period> pauses;
  /// Why it gave up, or empty.
  std::string refusal;
  bool skipped_graph = false;
  /// The symbol of a kernel that spoiled the context while it was measured.
  std::string failed_kernel;
};

class LaunchCounter {
 public:
  explicit LaunchCounter(DriverCalls& calls);

  /// So far. It waits for the end of a pause that is under way.
  double paused_seconds();
  /// Counts no more.
  Counts stop();

 private:
  void enter(const CUpti_CallbackData& call);
  bool may_count() const;
  void before_kernel(const CUpti_CallbackData& call);
  void before_graph(const CUpti_CallbackData& call);
  /// Runs `work` once the GPU and the other threads are idle, unless a kernel has failed.
  void pause_for(const std::function<void()>& work);
  void count(const Launch& launch, const CUpti_CallbackData& call);
  /// Tells the samplers how long their launches took.
  void read_times();

  /// Held through a pause, so that other threads' launches and copies wait for its end.
  std::mutex mutex_;
  /// Those that other threads began before the pause, which waits for them.
  std::atomic<int> calls_under_way_ = 0;
  Counts counts_;
  bool stopped_ = false;
  /// Waiting for the GPU would spoil a capture of a stream.
  int open_captures_ = 0;

  std::map<std::string, LaunchSampler, std::less<>> samplers_;
  /// By call: a launch whose time its sampler lacks, and its number there.
  std::unordered_map<std::uint32_t, std::pair<LaunchSampler*, std::size_t>> untimed_;
  std::size_t records_read_ = 0;
  double kernel_seconds_ = 0;

  /// Until their first launch. Null for one whose parameters were changed.
  std::map<CUgraphExec, GraphCopy> graphs_;
  /// By symbol and size.
  std::set<std::pair<std::string, int>> counted_nodes_;

  std::map<std::uint32_t, MetricSet> by_context_;
  Modules modules_;
};

}  // namespace meparalel
