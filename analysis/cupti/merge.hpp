#pragma once

#include "analysis/cupti/activity.hpp"
#include "analysis/cupti/launch_counter.hpp"

namespace meparalel {

/// Puts the records into a trace, with each counted launch as if it had run once, at the end of its
/// pause. Returns what is left of the pauses.
std::vector<Period> merge_records(const Activity& activity,
                                  const std::vector<CountedLaunch>& counted, Trace& trace);

}  // namespace meparalel
