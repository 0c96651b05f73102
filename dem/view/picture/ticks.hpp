// Round numbers and their units, for colour bars and scale bars.
#pragma once

#include <string>
#include <vector>

#include "dem/model/units.hpp"

namespace grainpack {

/// The largest of 1, 2 or 5 times a power of ten that is at most this.
double round_length_below(double value);

/// Round values between two that differ. They are at least `least_step` apart.
std::vector<double> even_ticks(double low, double high, double least_step = 0);
/// For a logarithmic scale that spans a factor of 10 or more.
std::vector<double> log_ticks(double low, double high);

/// What a number is multiplied by to be shown, and the name of its unit then.
struct ShownUnit {
  double factor = 1;
  std::string name;
};

/// The bed's own unit, unless a length has many zeros in it.
ShownUnit shown_length_unit(double length, Unit unit);
/// Takes a power of ten into the unit where a value has many zeros: "10⁻³ N".
ShownUnit shown_power_unit(double value, std::string_view unit);

}  // namespace grainpack
