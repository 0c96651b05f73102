// Reads the hardware counters of launches 1, 3, 9, 27... of each kernel in each stage, apart
// for grids that differ in size by factors of 16.
#pragma once

#include <cupti.h>

#include <map>
#include <mutex>

#include "analysis/core/trace.hpp"
#include "analysis/cupti/activity.hpp"
#include "analysis/cupti/range_profiler.hpp"

namespace meparalel {

struct CountedLaunch {
  /// CUPTI's number of the call.
  std::uint32_t call = 0;
  /// The GPU had done all earlier work when it began.
  Period pause;
  /// None if the counting failed.
  std::optional<Counters> counters;
};

class LaunchCounter {
 public:
  /// Throws std::runtime_error.
  LaunchCounter();
  LaunchCounter(const LaunchCounter&) = delete;
  LaunchCounter& operator=(const LaunchCounter&) = delete;
  ~LaunchCounter();

  void set_stage(std::string_view stage);
  /// Counts no more.
  std::vector<CountedLaunch> stop();
  /// Once stopped: why it gave up, or empty.
  const std::string& failure() const { return failure_; }

 private:
  static void on_launch(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                        const void* data);
  bool is_due(CUpti_CallbackId id, const CUpti_CallbackData& launch);
  void before(const CUpti_CallbackData& launch);
  void after(const CUpti_CallbackData& launch);

  CUpti_SubscriberHandle subscriber_ = nullptr;
  /// Held through a counted launch, so that no other thread's kernel is counted in its place.
  std::mutex mutex_;
  std::string stage_;
  /// By stage, kernel and size.
  std::map<std::tuple<std::string, std::string, int>, std::int64_t> seen_;
  std::map<std::uint32_t, MetricSet> by_context_;
  std::optional<RangeProfiler> counting_;
  std::vector<CountedLaunch> launches_;
  std::string failure_;
  bool stopped_ = false;
};

/// Puts the records into a trace, with each counted launch as if it had run once, at the end of its
/// pause. Returns what is left of the pauses.
std::vector<Period> merge_records(const Activity& activity,
                                  const std::vector<CountedLaunch>& counted, Trace& trace);

}  // namespace meparalel
