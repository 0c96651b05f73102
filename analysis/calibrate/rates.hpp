// From a probe's times to its rate.
#pragma once

#include "analysis/harness/measure.hpp"

namespace meparalel {

using Probe = std::function<void(lm::Observer*)>;

constexpr double probe_seconds(bool quick) { return quick ? 0 : 0.04; }

/// Bytes or operations per second: a probe declares only one of the two.
inline Spread rate(const Probe& probe, const Protocol& protocol) {
  const Timing timing = measure({.run = probe}, protocol);
  const double amount = timing.work.bytes + timing.work.flops;
  const Spread& seconds = timing.stages_only;
  return {amount / seconds.high, amount / seconds.median, amount / seconds.low};
}

inline Spread better(const Spread& a, const Spread& b) { return a.median > b.median ? a : b; }

}  // namespace meparalel
