#pragma once

#include "analysis/core/recorder.hpp"
#include "analysis/cupti/merge.hpp"

namespace meparalel {

class CuptiRecorder : public Recorder {
 public:
  /// `hooks` is for a program that knows nothing of Meparalel. If it is given, the program's NVTX
  /// ranges and copies are noted too, and it may add handlers of its own.
  explicit CuptiRecorder(bool counters, const std::function<void(DriverCalls&)>& hooks = {});

  void enter(std::string_view stage) override;
  void leave() noexcept override;
  void wait() override;
  std::vector<Period> finish(Trace& trace) override;

  double paused_seconds() { return counter_ ? counter_->paused_seconds() : 0; }

 private:
  std::optional<ActivityLog> log_;
  std::optional<CopyLog> copies_;
  std::optional<LaunchCounter> counter_;
  /// After those whose handlers it calls, so that it ends before them.
  std::optional<DriverCalls> calls_;
  std::string refusal_;
  /// None if the recording ended while the GPU was at work.
  std::optional<CUresult> last_wait_;
};

}  // namespace meparalel
