#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "lm_optimizer/trace/observer.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"

namespace meparalel {

struct StageTotal {
  std::string name;
  double seconds = 0;
  std::int64_t calls = 0;
  lm::Work work;
};

/// Sums the wall time, the calls and the declared work of each stage.
class StageClock : public lm::Observer {
 public:
  /// `wait` returns once the device has done all the work launched so far. It is called at both
  /// ends of each stage, which keeps the host from running ahead: a watched GPU run is slower.
  explicit StageClock(std::function<void()> wait) : wait_(std::move(wait)) {}

  void begin(std::string_view stage) override;
  void end(std::string_view stage, const lm::Work& work) noexcept override;

  /// In the order of their first calls. Throws what `wait` threw in `end`, if anything.
  const std::vector<StageTotal>& totals() const;

 private:
  std::function<void()> wait_;
  std::vector<StageTotal> totals_;
  /// The place of the stage under way. Stages never nest.
  std::size_t open_ = 0;
  lm::Stopwatch since_begin_;
  std::exception_ptr fault_;
};

}  // namespace meparalel
