#include "analysis/cupti/range_profiler.hpp"

#include <cupti_profiler_target.h>
#include <cupti_target.h>

#include "analysis/cupti/check.hpp"

namespace meparalel {

MetricSet metrics_of_context(CUcontext context) {
  CUpti_Profiler_Initialize_Params start{MEPARALEL_SIZE_OF(CUpti_Profiler_Initialize_Params)};
  check_cupti(cuptiProfilerInitialize(&start));

  CUdevice device = 0;
  cuCtxGetDevice(&device);
  CUpti_Device_GetChipName_Params chip{MEPARALEL_SIZE_OF(CUpti_Device_GetChipName_Params),
                                       .deviceIndex = static_cast<std::size_t>(device)};
  check_cupti(cuptiDeviceGetChipName(&chip));

  // The first call gives the size.
  CUpti_Profiler_GetCounterAvailability_Params free{
      MEPARALEL_SIZE_OF(CUpti_Profiler_GetCounterAvailability_Params), .ctx = context};
  check_cupti(cuptiProfilerGetCounterAvailability(&free));
  std::vector<std::uint8_t> image(free.counterAvailabilityImageSize);
  free.pCounterAvailabilityImage = image.data();
  check_cupti(cuptiProfilerGetCounterAvailability(&free));
  return {chip.pChipName, image.data()};
}

RangeProfiler::RangeProfiler(CUcontext context, MetricSet& set) : set_(set) {
  CUpti_RangeProfiler_Enable_Params enable{MEPARALEL_SIZE_OF(CUpti_RangeProfiler_Enable_Params),
                                           .ctx = context};
  check_cupti(cuptiRangeProfilerEnable(&enable));
  profiler_.reset(enable.pRangeProfilerObject, [](CUpti_RangeProfiler_Object* profiler) {
    CUpti_RangeProfiler_Disable_Params disable{
        MEPARALEL_SIZE_OF(CUpti_RangeProfiler_Disable_Params), .pRangeProfilerObject = profiler};
    cuptiRangeProfilerDisable(&disable);
  });

  CUpti_RangeProfiler_GetCounterDataSize_Params size{
      MEPARALEL_SIZE_OF(CUpti_RangeProfiler_GetCounterDataSize_Params),
      .pRangeProfilerObject = profiler_.get(),
      .pMetricNames = set.names().data(),
      .numMetrics = set.names().size(),
      .maxNumOfRanges = 1,
      .maxNumRangeTreeNodes = 1};
  check_cupti(cuptiRangeProfilerGetCounterDataSize(&size));
  data_.resize(size.counterDataSize);
  CUpti_RangeProfiler_CounterDataImage_Initialize_Params clear{
      MEPARALEL_SIZE_OF(CUpti_RangeProfiler_CounterDataImage_Initialize_Params),
      .pRangeProfilerObject = profiler_.get(), .counterDataSize = data_.size(),
      .pCounterData = data_.data()};
  check_cupti(cuptiRangeProfilerCounterDataImageInitialize(&clear));

  CUpti_RangeProfiler_SetConfig_Params config{
      MEPARALEL_SIZE_OF(CUpti_RangeProfiler_SetConfig_Params),
      .pRangeProfilerObject = profiler_.get(),
      .configSize = set.config().size(),
      .pConfig = set.config().data(),
      .counterDataImageSize = data_.size(),
      .pCounterDataImage = data_.data(),
      .range = CUPTI_AutoRange,
      .replayMode = CUPTI_KernelReplay,
      .maxRangesPerPass = 1,
      .numNestingLevels = 1,
      .minNestingLevel = 1,
      .targetNestingLevel = 1};
  check_cupti(cuptiRangeProfilerSetConfig(&config));
  CUpti_RangeProfiler_Start_Params start{MEPARALEL_SIZE_OF(CUpti_RangeProfiler_Start_Params),
                                         .pRangeProfilerObject = profiler_.get()};
  check_cupti(cuptiRangeProfilerStart(&start));
}

Counters RangeProfiler::read() {
  CUpti_RangeProfiler_Stop_Params stop{MEPARALEL_SIZE_OF(CUpti_RangeProfiler_Stop_Params),
                                       .pRangeProfilerObject = profiler_.get()};
  check_cupti(cuptiRangeProfilerStop(&stop));
  CUpti_RangeProfiler_DecodeData_Params decode{
      MEPARALEL_SIZE_OF(CUpti_RangeProfiler_DecodeData_Params),
      .pRangeProfilerObject = profiler_.get()};
  check_cupti(cuptiRangeProfilerDecodeData(&decode));
  return set_.evaluate(data_);
}

}  // namespace meparalel
