#include "analysis/cupti/launch_counter.hpp"

#include "analysis/cupti/check.hpp"

namespace meparalel {
namespace {

/// The runtime's launches pass through these too.
constexpr std::array launch_calls{CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel,
                                  CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz,
                                  CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx,
                                  CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz,
                                  CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel,
                                  CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz};

CUlaunchConfig config_of(CUpti_CallbackId id, const void* parameters) {
  if (id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx ||
      id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz) {
    return *static_cast<const cuLaunchKernelEx_params*>(parameters)->config;
  }
  // The other calls' parameters are alike as far as the stream.
  const auto& plain = *static_cast<const cuLaunchKernel_params*>(parameters);
  return {.gridDimX = plain.gridDimX,
          .gridDimY = plain.gridDimY,
          .gridDimZ = plain.gridDimZ,
          .hStream = plain.hStream};
}

/// A captured launch only joins a graph, and waiting for it would spoil the capture.
bool is_captured(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return cuStreamIsCapturing(stream != nullptr ? stream : CU_STREAM_PER_THREAD, &status) !=
             CUDA_SUCCESS ||
         status != CU_STREAM_CAPTURE_STATUS_NONE;
}

}  // namespace

LaunchCounter::LaunchCounter() {
  check_cupti(cuptiSubscribe(&subscriber_, on_launch, this));
  for (const auto call : launch_calls) {
    cuptiEnableCallback(1, subscriber_, CUPTI_CB_DOMAIN_DRIVER_API, call);
  }
}

LaunchCounter::~LaunchCounter() { cuptiUnsubscribe(subscriber_); }

void LaunchCounter::set_stage(std::string_view stage) {
  const std::lock_guard lock(mutex_);
  stage_ = stage;
}

std::vector<CountedLaunch> LaunchCounter::stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  return launches_;
}

void LaunchCounter::on_launch(void* self, CUpti_CallbackDomain /*domain*/, CUpti_CallbackId id,
                              const void* data) {
  // While this is set, the thread holds the mutex.
  thread_local bool counted = false;
  // A launch inside another is CUPTI's own.
  thread_local int depth = 0;
  auto& counter = *static_cast<LaunchCounter*>(self);
  const auto& launch = *static_cast<const CUpti_CallbackData*>(data);
  if (launch.callbackSite == CUPTI_API_ENTER) {
    if (depth++ > 0) return;
    std::unique_lock lock(counter.mutex_);
    if (!counter.is_due(id, launch)) return;
    counted = true;
    lock.release();
    counter.before(launch);
  } else if (depth > 0) {
    if (depth == 1 && counted) {
      const std::lock_guard lock(counter.mutex_, std::adopt_lock);
      counter.after(launch);
      counted = false;
    }
    --depth;
  }
}

bool LaunchCounter::is_due(CUpti_CallbackId id, const CUpti_CallbackData& launch) {
  if (stopped_ || !failure_.empty() || launch.symbolName == nullptr) return false;
  const CUlaunchConfig config = config_of(id, launch.functionParams);
  const int size = std::ilogb(1.0 * config.gridDimX * config.gridDimY * config.gridDimZ) / 4;
  std::int64_t number = ++seen_[{stage_, launch.symbolName, size}];
  while (number % 3 == 0) number /= 3;
  return number == 1 && !is_captured(config.hStream);
}

void LaunchCounter::before(const CUpti_CallbackData& launch) {
  cuCtxSynchronize();
  launches_.push_back({.call = launch.correlationId, .pause = {.begin = now()}});
  try {
    if (!by_context_.contains(launch.contextUid)) {
      by_context_.emplace(launch.contextUid, metrics_of_context(launch.context));
    }
    counting_.emplace(launch.context, by_context_.at(launch.contextUid));
  } catch (const std::exception& error) {
    failure_ = error.what();
    launches_.back().pause.end = now();
  }
}

void LaunchCounter::after(const CUpti_CallbackData& launch) {
  if (!counting_) return;
  try {
    if (*static_cast<const CUresult*>(launch.functionReturnValue) == CUDA_SUCCESS) {
      launches_.back().counters = counting_->read();
    }
  } catch (const std::exception& error) {
    failure_ = error.what();
  }
  counting_.reset();
  launches_.back().pause.end = now();
}

}  // namespace meparalel
