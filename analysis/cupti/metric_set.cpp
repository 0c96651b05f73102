#include "analysis/cupti/metric_set.hpp"

#include "analysis/cupti/check.hpp"

namespace meparalel {

MetricSet::MetricSet(const char* chip, const std::uint8_t* availability) {
  CUpti_Profiler_Host_Initialize_Params start{
      MEPARALEL_SIZE_OF(CUpti_Profiler_Host_Initialize_Params),
      .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER, .pChipName = chip,
      .pCounterAvailabilityImage = availability};
  check_cupti(cuptiProfilerHostInitialize(&start));
  host_.reset(start.pHostObject, [](CUpti_Profiler_Host_Object* host) {
    CUpti_Profiler_Host_Deinitialize_Params end{
        MEPARALEL_SIZE_OF(CUpti_Profiler_Host_Deinitialize_Params), .pHostObject = host};
    cuptiProfilerHostDeinitialize(&end);
  });

  const auto look_up = [&](const char* name) {
    CUpti_Profiler_Host_GetMetricProperties_Params metric{
        MEPARALEL_SIZE_OF(CUpti_Profiler_Host_GetMetricProperties_Params),
        .pHostObject = host_.get(), .pMetricName = name};
    return cuptiProfilerHostGetMetricProperties(&metric);
  };
  for (std::size_t k = 0; k < metric_count; ++k) {
    const char* name = metrics[k].name;
    if (metrics[k].other_name != nullptr && look_up(name) != CUPTI_SUCCESS)
      name = metrics[k].other_name;
    const CUptiResult found = look_up(name);
    // All other counts are set against the time.
    if (k == static_cast<std::size_t>(Count::seconds)) check_cupti(found);
    if (found != CUPTI_SUCCESS) continue;
    names_.push_back(name);
    places_.push_back(k);
  }
  // In one call: each further one costs a pass, and spoils the counts of instructions.
  CUpti_Profiler_Host_ConfigAddMetrics_Params add{
      MEPARALEL_SIZE_OF(CUpti_Profiler_Host_ConfigAddMetrics_Params), .pHostObject = host_.get(),
      .ppMetricNames = names_.data(), .numMetrics = names_.size()};
  check_cupti(cuptiProfilerHostConfigAddMetrics(&add));

  CUpti_Profiler_Host_GetConfigImageSize_Params size{
      MEPARALEL_SIZE_OF(CUpti_Profiler_Host_GetConfigImageSize_Params), .pHostObject = host_.get()};
  check_cupti(cuptiProfilerHostGetConfigImageSize(&size));
  config_.resize(size.configImageSize);
  CUpti_Profiler_Host_GetConfigImage_Params image{
      MEPARALEL_SIZE_OF(CUpti_Profiler_Host_GetConfigImage_Params), .pHostObject = host_.get(),
      .configImageSize = config_.size(), .pConfigImage = config_.data()};
  check_cupti(cuptiProfilerHostGetConfigImage(&image));
}

Counters MetricSet::evaluate(const std::vector<std::uint8_t>& data) {
  std::vector<double> values(names_.size());
  CUpti_Profiler_Host_EvaluateToGpuValues_Params request{
      MEPARALEL_SIZE_OF(CUpti_Profiler_Host_EvaluateToGpuValues_Params),
      .pHostObject = host_.get(),
      .pCounterDataImage = data.data(),
      .counterDataImageSize = data.size(),
      .ppMetricNames = names_.data(),
      .numMetrics = names_.size(),
      .pMetricValues = values.data()};
  check_cupti(cuptiProfilerHostEvaluateToGpuValues(&request));
  std::array<double, metric_count> readings{};
  readings.fill(absent);
  for (std::size_t k = 0; k < values.size(); ++k) readings[places_[k]] = values[k];
  return Counters::from_metrics(readings);
}

}  // namespace meparalel
