#include "analysis/core/recorder.hpp"

#include <fmt/core.h>
#include <nvtx3/nvToolsExt.h>

#include <algorithm>

#include "analysis/cupti/launch_counter.hpp"

namespace meparalel {
namespace {

Gpu describe_gpu(CUdevice device) {
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    cuDeviceGetAttribute(&value, which, device);
    return value;
  };
  std::array<char, 256> name{};
  cuDeviceGetName(name.data(), name.size(), device);
  return {.name = name.data(),
          .multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
          .threads = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
          .blocks = attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
          .registers = attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
          .shared_bytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)};
}

class CuptiRecorder : public Recorder {
 public:
  explicit CuptiRecorder(bool counters) {
    try {
      log_.emplace();
      if (counters) counter_.emplace();
    } catch (const std::exception& error) {
      refusal_ = error.what();
    }
  }

  void enter(std::string_view stage) override {
    nvtxRangePushA(stages_.emplace_back(stage).c_str());
    if (counter_) counter_->set_stage(stage);
  }

  void leave() noexcept override {
    nvtxRangePop();
    stages_.pop_back();
    if (counter_) counter_->set_stage(stages_.empty() ? "" : stages_.back());
  }

  void wait() override { cuCtxSynchronize(); }

  std::vector<Period> finish(Trace& trace) override {
    if (!log_) {
      trace.remarks.push_back(untraced_remark(refusal_));
      return {};
    }
    std::vector<CountedLaunch> counted;
    if (counter_) {
      counted = counter_->stop();
      refusal_ = counter_->failure();
    }
    const Activity activity = ActivityLog::take();
    counter_.reset();
    log_.reset();

    std::vector<Period> pauses = merge_records(activity, counted, trace);
    trace.method = trace.samples.empty() ? Method::trace : Method::counters;
    if (!refusal_.empty()) {
      trace.remarks.push_back(fmt::format("{} counters were not read, because {}.",
                                          trace.samples.empty() ? "The" : "Some", refusal_));
    }
    if (activity.devices.size() > 1) {
      trace.remarks.emplace_back("The work of several GPUs is shown as that of one.");
    }
    if (!activity.devices.empty()) trace.gpu = describe_gpu(*activity.devices.begin());
    return pauses;
  }

 private:
  std::optional<ActivityLog> log_;
  std::optional<LaunchCounter> counter_;
  std::string refusal_;
  std::vector<std::string> stages_;
};

}  // namespace
}  // namespace meparalel

meparalel::Recorder* meparalel_make_recorder(bool counters) {
  return new meparalel::CuptiRecorder(counters);
}
