// The figures of a study's page. Each function says in a sentence what it cannot draw.
#pragma once

#include "dem/speedup/process_study.hpp"

namespace grainpack::timing {

/// Speed-up and efficiency against threads, under a heading. Nothing if only one thread ran.
void show_scaling(meparalel::Page& page, const Study& study);

/// Speed-up and communication against processes.
void show_process_scaling(meparalel::Page& page, const ProcessStudy& study);

/// Time and speed-up against the count of grains, with one line for the threads.
void show_by_count(meparalel::Page& page, const Study& study, Span span);

void show_stage_shares(meparalel::Page& page, const Study& study);

}  // namespace grainpack::timing
