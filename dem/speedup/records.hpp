// A study for programs and spreadsheets. What was not measured is null, or an empty cell.
#pragma once

#include "dem/speedup/study.hpp"

namespace grainpack::timing {

std::string study_json(const Study& study);

/// One row per case: those measured, then those left out.
std::string study_csv(const Study& study);

}  // namespace grainpack::timing
