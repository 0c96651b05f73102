// A study for people.
#pragma once

#include "dem/speedup/study.hpp"

namespace grainpack::timing {

std::string study_text(const Study& study);

std::string study_html(const Study& study);

}  // namespace grainpack::timing
