#include "analysis/core/stage_clock.hpp"

#include <algorithm>
#include <cassert>

namespace meparalel {

void StageClock::begin(std::string_view stage) {
  open_ = std::ranges::find(totals_, stage, &StageTotal::name) - totals_.begin();
  if (open_ == totals_.size()) totals_.push_back({.name = std::string(stage)});
  // Work launched between stages belongs to neither.
  wait_();
  since_begin_ = {};
}

void StageClock::end([[maybe_unused]] std::string_view stage, const lm::Work& work) noexcept {
  try {
    wait_();
  } catch (...) {
    fault_ = std::current_exception();
  }
  StageTotal& total = totals_[open_];
  assert(total.name == stage);
  total.seconds += since_begin_.seconds();
  total.calls += 1;
  total.work.bytes += work.bytes;
  total.work.flops += work.flops;
}

const std::vector<StageTotal>& StageClock::totals() const {
  if (fault_) std::rethrow_exception(fault_);
  return totals_;
}

}  // namespace meparalel
