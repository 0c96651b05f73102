#include "dem/view/picture/ticks.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace grainpack {
namespace {

/// So that a value that is round but for rounding counts as round.
constexpr double tick_slack = 1e-9;

}  // namespace

double round_length_below(double value) {
  const double power = std::pow(10, std::floor(std::log10(value) + tick_slack));
  const double digits = value / power + tick_slack;
  return power * (digits >= 5 ? 5 : digits >= 2 ? 2 : 1);
}

std::vector<double> even_ticks(double low, double high, double least_step) {
  // This gives from 3 to 8 of them.
  const double step = std::max(round_length_below((high - low) / 3), least_step);
  const double first = std::ceil(low / step - tick_slack);
  std::vector<double> ticks;
  for (int k = 0; k <= high / step + tick_slack - first; ++k) ticks.push_back((first + k) * step);
  return ticks;
}

std::vector<double> log_ticks(double low, double high) {
  const bool only_powers = high > 1000 * low;
  std::vector<double> ticks;
  for (auto power = static_cast<int>(std::floor(std::log10(low)));
       power <= std::log10(high) + tick_slack; ++power) {
    for (const int digit : {1, 2, 5}) {
      const double tick = digit * std::pow(10, power);
      if (tick >= (1 - tick_slack) * low && tick <= (1 + tick_slack) * high &&
          (digit == 1 || !only_powers))
        ticks.push_back(tick);
    }
  }
  return ticks;
}

ShownUnit shown_length_unit(double length, Unit unit) {
  Unit shown = unit;
  if (length < 0.1 || length >= 1e4) {
    for (const char* name : {"nm", "um", "mm", "m"}) {
      const Unit metric = *find_unit(name);
      if (metric.name == "nm" || convert(length, unit, metric) >= 1 - tick_slack) shown = metric;
    }
  }
  return {convert(1, unit, shown), std::string(shown.name == "um" ? "µm" : shown.name)};
}

ShownUnit shown_power_unit(double value, std::string_view unit) {
  if (value == 0 || (value >= 0.1 && value < 1e5)) return {1, std::string(unit)};
  constexpr std::array<std::string_view, 10> raised{"⁰", "¹", "²", "³", "⁴",
                                                    "⁵", "⁶", "⁷", "⁸", "⁹"};
  const int power = 3 * static_cast<int>(std::floor(std::log10(value) / 3));
  std::string name = "10";
  for (const char digit : std::to_string(power)) name += digit == '-' ? "⁻" : raised[digit - '0'];
  if (!unit.empty()) name.append(" ").append(unit);
  return {std::pow(10, -power), name};
}

}  // namespace grainpack
