#include "analysis/core/axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace meparalel {
namespace {

/// A value this near to a tick, in steps, is on it.
constexpr double slack = 1e-9;

/// As typed on a command line: 1e6, not 1e+06.
std::string label(double value) {
  const double size = std::abs(value);
  if (value == 0) return "0";
  if (size >= 1e-3 && size < 1e5) return fmt::format("{:.10g}", value);
  const double power = std::floor(std::log10(size) + slack);
  return fmt::format("{:.10g}e{:.0f}", value / std::pow(10, power), power);
}

std::vector<Tick> linear_ticks(double low, double high) {
  if (high - low <= 1e-6 * std::abs(high)) {
    const double margin = high == 0 ? 1 : std::abs(high) / 10;
    low -= margin;
    high += margin;
  }
  const double rough = (high - low) / 7;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  double step = 10 * decade;
  for (const double factor : {5, 2, 1}) {
    if (factor * decade >= rough) step = factor * decade;
  }
  std::vector<Tick> result;
  const long last = std::lround(std::ceil(high / step - slack));
  for (long k = std::lround(std::floor(low / step + slack)); k <= last; ++k) {
    result.push_back({k * step, label(k * step)});
  }
  return result;
}

std::vector<Tick> log_ticks(double low, double high) {
  if (high < 1.01 * low) {
    low /= 1.5;
    high *= 1.5;
  }
  const long first = std::lround(std::floor(std::log10(low) + slack));
  const long last = std::lround(std::ceil(std::log10(high) - slack));
  const long decades = last - first;
  const long stride = (decades + 7) / 8;

  std::vector<Tick> result;
  for (long power = first; power <= last; ++power) {
    const double decade = std::pow(10, power);
    result.push_back({decade, power % stride == 0 ? label(decade) : ""});
    if (power == last || stride > 1) continue;
    for (const double factor : {2, 5}) {
      result.push_back({factor * decade, high / low < 200 ? label(factor * decade) : ""});
    }
  }
  while (result[1].value <= low * (1 + slack)) result.erase(result.begin());
  while (result[result.size() - 2].value >= high * (1 - slack)) result.pop_back();
  return result;
}

}  // namespace

bool Axis::can_show(double value) const {
  return std::isfinite(value) && (scale == Scale::linear || value > 0);
}

std::vector<Tick> ticks(const Axis& axis, std::vector<double> values) {
  values.insert(values.end(), axis.includes.begin(), axis.includes.end());
  std::erase_if(values, [&](double value) { return !axis.can_show(value); });
  if (values.empty()) values.push_back(1);
  const auto [low, high] = std::ranges::minmax(values);
  if (axis.marks.size() > 1 && axis.marks.front() <= low && high <= axis.marks.back()) {
    std::vector<Tick> given(axis.marks.size());
    std::ranges::transform(axis.marks, given.begin(),
                           [](double at) { return Tick{at, label(at)}; });
    return given;
  }
  return axis.scale == Scale::linear ? linear_ticks(low, high) : log_ticks(low, high);
}

}  // namespace meparalel
