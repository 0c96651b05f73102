// Which commands are launched for the ladder of processes, and in what order.
#pragma once

#include <functional>

#include "dem/speedup/ladder.hpp"
#include "dem/speedup/process_study.hpp"

namespace grainpack::timing {

/// Runs a case within a time limit. It throws as `generate` does, or else std::runtime_error.
using Launcher = std::function<Launch(const ProcessCase&, double time_limit)>;

/// Fills in the study's runs: for each of the ladder's counts, the plain run and one for each of
/// the rising `processes`. If the first launch fails other than by its time limit, this throws.
void climb_processes(const Ladder& ladder, const std::vector<int>& processes,
                     const Launcher& launch, const Warn& say, ProcessStudy& study);

}  // namespace grainpack::timing
