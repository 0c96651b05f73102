// What the commands write: text for a terminal, one HTML page, and JSON.
#pragma once

#include <string>

#include "analysis/bench/comparison.hpp"

namespace meparalel {

std::string to_text(const Calibration& calibration);
std::string to_html(const Calibration& calibration);
std::string to_json(const Calibration& calibration);

std::string to_text(const Comparison& comparison);
std::string to_html(const Comparison& comparison);
std::string to_json(const Comparison& comparison);

}  // namespace meparalel
