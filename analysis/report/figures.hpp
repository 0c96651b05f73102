// The cells and plots that both reports use.
#pragma once

#include "analysis/calibrate/calibration.hpp"
#include "analysis/core/plot.hpp"
#include "analysis/core/quantities.hpp"

namespace meparalel {

/// Half the distance between the quartiles, in percent of the median.
std::string scatter(const Spread& spread);

Facts describe(const Machine& machine);

Table ceilings_table(const Rooflines& rooflines);

/// Billions of operations per second against operations per byte, between two intensities.
Series roof(const Ceilings& ceilings, Arithmetic arithmetic, Interval intensity);

Plot roofline_plot(std::vector<Series> series);

}  // namespace meparalel
