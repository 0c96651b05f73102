#pragma once

#include "analysis/cupti/copy_log.hpp"
#include "analysis/cupti/launch_counter.hpp"

namespace meparalel {

/// Puts the records of the work that began before the trace's end into it, without the profiler's
/// own. Returns the number of records that have no times.
std::size_t merge_records(const Activity& activity, const Counts& counts, const Copies& copies,
                          Trace& trace);

/// Whether a record is of the profiler's own work.
bool is_rehearsal(const Activity::Work& work, const Activity& activity, const Counts& counts);

}  // namespace meparalel
