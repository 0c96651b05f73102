// A study as the command writes it.
#pragma once

#include "dem/speedup/study.hpp"

namespace grainpack::timing {

std::string study_text(const Study& study);

std::string study_html(const Study& study);

// A study for programs and spreadsheets. What was not measured is null, or an empty cell.
std::string study_json(const Study& study);

/// One row per case: those measured, then those left out, then the ladder of processes.
std::string study_csv(const Study& study);

}  // namespace grainpack::timing
