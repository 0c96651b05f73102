// The curves by which sizes are specified, as narrow bands. The shares are those of the whole
// curve, so they add up to the part of it that the bands cover.
#pragma once

#include <span>
#include <vector>

#include "dem/model/size_distribution.hpp"

namespace grainpack {

/// In standard deviations. Beyond it lies 1e-12 of a normal curve.
inline constexpr double normal_reach = 7;

/// The chance that a standard normal variable lies in [low, high], accurate in both tails.
double normal_between(double low, double high);

/// The part between `low` and `high` of a normal curve in the diameter.
std::vector<SizeBand> normal_bands(double mean, double deviation, double low, double high);

/// The same of the curve that passes 1 - exp(-(d / d63)^spread).
std::vector<SizeBand> rosin_rammler_bands(double d63, double spread, double low, double high);

struct Percentile {
  /// From 0 to 1.
  double passing = 0;
  double diameter = 0;
};

/// A curve through two or more points that rise strictly in both values. It is straight between
/// them on log-probability paper, as a log-normal curve is. That paper has no 0 or 1, so next to
/// those it is straight on the paper of a sieve curve. Past the outer points it keeps its slope.
std::vector<SizeBand> percentile_bands(std::span<const Percentile> points);

}  // namespace grainpack
