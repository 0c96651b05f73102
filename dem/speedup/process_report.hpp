// The ladder of processes, for people to read.
#pragma once

#include "dem/speedup/findings.hpp"
#include "dem/speedup/process_study.hpp"

namespace grainpack::timing {

/// Its result takes the first place. `cores` are those of this machine, or 0.
void add_process_findings(const ProcessStudy& study, int cores, Findings& findings);

/// It begins with an empty line.
std::string processes_text(const ProcessStudy& study);
void show_processes(meparalel::Page& page, const ProcessStudy& study);

}  // namespace grainpack::timing
