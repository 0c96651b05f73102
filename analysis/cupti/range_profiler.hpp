#pragma once

#include <cupti_range_profiler.h>

#include "analysis/cupti/metric_set.hpp"

namespace meparalel {

/// The metrics that the current context's GPU has free. Throws std::runtime_error.
MetricSet metrics_of_context(CUcontext context);

/// Counts the next launch in a context. CUPTI runs it once for each group of counters, and restores
/// the GPU's memory in between. Its functions throw std::runtime_error.
class RangeProfiler {
 public:
  RangeProfiler(CUcontext context, MetricSet& set);

  /// After the launch.
  Counters read();

 private:
  MetricSet& set_;
  std::vector<std::uint8_t> data_;
  std::shared_ptr<CUpti_RangeProfiler_Object> profiler_;
};

}  // namespace meparalel
