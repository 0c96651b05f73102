// What the commands write: text for a terminal, one HTML page, and JSON.
#pragma once

#include <string>

#include "analysis/bench/comparison.hpp"
#include "analysis/calibrate/calibration.hpp"
#include "analysis/core/plot.hpp"
#include "analysis/core/quantities.hpp"

namespace meparalel {

std::string to_text(const Calibration& calibration);
std::string to_html(const Calibration& calibration);
std::string to_json(const Calibration& calibration);

std::string to_text(const Comparison& comparison);
std::string to_html(const Comparison& comparison);
std::string to_json(const Comparison& comparison);

/// The cells and plots that both reports use.
/// Half the distance between the quartiles, in percent of the median.
std::string scatter(const Spread& spread);

Facts describe(const Machine& machine);

Table ceilings_table(const Rooflines& rooflines);

/// Billions of operations per second against operations per byte, between two intensities.
Series roof(const Ceilings& ceilings, Arithmetic arithmetic, Interval intensity);

Plot roofline_plot(std::vector<Series> series);

}  // namespace meparalel
