#pragma once

#include "analysis/cupti/launch_counter.hpp"

namespace meparalel {

/// Tells a trace of a kernel that failed, and of launches that CUDA refused. `last_wait` is the
/// result of the profiler's own wait at the end, since a program need not look at its errors.
void note_errors(const Activity& activity, const Counts& counts, CUresult last_wait, Trace& trace);

}  // namespace meparalel
