// The cells and plots that both reports use.
#pragma once

#include "analysis/core/plot.hpp"
#include "benchmarks/meparalel/calibrate/calibration.hpp"

namespace meparalel {

/// Three significant digits, and all of a greater whole part.
std::string three_digits(double value);

/// With a decimal prefix, as in "3.05 TB/s" or "12.0 us".
std::string with_unit(double value, std::string_view unit);

/// Half the distance between the quartiles, in percent of the median.
std::string scatter(const Spread& spread);

Facts describe(const Machine& machine);

Table ceilings_table(const Rooflines& rooflines);

/// Billions of operations per second against operations per byte, between two intensities.
Series roof(const Ceilings& ceilings, Arithmetic arithmetic, Interval intensity);

Plot roofline_plot(std::vector<Series> series);

}  // namespace meparalel
