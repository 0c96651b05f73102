// The hardware metrics of one kind of chip. This part of CUPTI needs no GPU.
#pragma once

#include <cupti_profiler_host.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "analysis/core/counters.hpp"

namespace meparalel {

/// Those of `metrics` that the chip has. Its functions throw std::runtime_error.
class MetricSet {
 public:
  /// `availability` is CUPTI's image of the counters that are free, or null for all.
  MetricSet(const char* chip, const std::uint8_t* availability);

  std::span<const char*> names() { return names_; }
  /// What the range profiler must set up to collect them.
  const std::vector<std::uint8_t>& config() const { return config_; }
  /// The counts of the first range in the range profiler's data.
  Counters evaluate(const std::vector<std::uint8_t>& data);

 private:
  std::shared_ptr<CUpti_Profiler_Host_Object> host_;
  std::vector<const char*> names_;
  /// Of each name, in `metrics`.
  std::vector<std::size_t> places_;
  std::vector<std::uint8_t> config_;
};

}  // namespace meparalel
