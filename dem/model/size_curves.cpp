#include "dem/model/size_curves.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace grainpack {
namespace {

/// With so many to a curve, its quantiles are met to about 1e-5.
constexpr int bands_per_curve = 4096;

/// Bands of equal width in ln d. `share` gives that between two diameters.
template <class Share>
std::vector<SizeBand> narrow_bands(double low, double high, int count, Share share) {
  std::vector<SizeBand> bands;
  double from = low;
  for (int k = 1; k <= count && low < high; ++k) {
    const double to = k == count ? high : low * std::pow(high / low, 1.0 * k / count);
    bands.push_back({from, to, share(from, to)});
    from = to;
  }
  return bands;
}

/// The standard normal variable below which a share lies, by bisection.
double probit(double share) {
  double low = -2 * normal_reach;
  double high = 2 * normal_reach;
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = (low + high) / 2;
    (normal_between(-INFINITY, middle) < share ? low : high) = middle;
  }
  return low;
}

/// The straight line through two percentiles, in ln d against the share or its probit.
class PercentileLine {
 public:
  PercentileLine(Percentile finer, Percentile coarser)
      : is_probit_(finer.passing > 0 && coarser.passing < 1),
        diameter_(finer.diameter),
        level_(level_of(finer.passing)),
        slope_((level_of(coarser.passing) - level_) / std::log(coarser.diameter / diameter_)) {}

  /// The end of the tail that runs from an outer point towards a share of 0 or 1.
  double tail_end(Percentile outer, double end) const {
    // A data sheet says nothing of the last grains, and on a wide curve the finest hundredth of
    // the mass would be nearly all of the count. So a tail stops with a tenth of it to go.
    const double passing = is_probit_ ? end + (outer.passing - end) / 10 : end;
    return outer.diameter * std::exp((level_of(passing) - level_of(outer.passing)) / slope_);
  }

  /// Adds `count` bands that have the line's form, and `share` in all.
  void spread(double low, double high, double share, int count,
              std::vector<SizeBand>& bands) const {
    const double whole = between(low, high);
    const auto part = [&](double from, double to) { return share * between(from, to) / whole; };
    std::ranges::copy(narrow_bands(low, high, count, part), std::back_inserter(bands));
  }

 private:
  double level_of(double passing) const { return is_probit_ ? probit(passing) : passing; }
  double level_at(double diameter) const {
    return level_ + slope_ * std::log(diameter / diameter_);
  }
  double between(double low, double high) const {
    return is_probit_ ? normal_between(level_at(low), level_at(high)) : std::log(high / low);
  }

  bool is_probit_;
  double diameter_;
  double level_;
  double slope_;
};

}  // namespace

double normal_between(double low, double high) {
  const auto tail = [](double z) { return std::erfc(z / std::numbers::sqrt2) / 2; };
  return low >= 0 ? tail(low) - tail(high) : tail(-high) - tail(-low);
}

std::vector<SizeBand> normal_bands(double mean, double deviation, double low, double high) {
  return narrow_bands(std::max(low, mean - normal_reach * deviation),
                      std::min(high, mean + normal_reach * deviation), bands_per_curve,
                      [&](double from, double to) {
                        return normal_between((from - mean) / deviation, (to - mean) / deviation);
                      });
}

std::vector<SizeBand> rosin_rammler_bands(double d63, double spread, double low, double high) {
  // At this power of d / d63, as little is left as beyond a normal curve's reach.
  constexpr double reach = 27;
  const auto power = [&](double diameter) { return std::pow(diameter / d63, spread); };
  return narrow_bands(low, std::min(high, d63 * std::pow(reach, 1 / spread)), bands_per_curve,
                      [&](double from, double to) {
                        return -std::exp(-power(from)) * std::expm1(power(from) - power(to));
                      });
}

std::vector<SizeBand> percentile_bands(std::span<const Percentile> points) {
  const int count = std::max(bands_per_curve / static_cast<int>(points.size() + 1), 1);
  std::vector<SizeBand> bands;
  for (std::size_t k = 1; k < points.size(); ++k) {
    const Percentile finer = points[k - 1];
    const Percentile coarser = points[k];
    const PercentileLine line(finer, coarser);
    if (k == 1) line.spread(line.tail_end(finer, 0), finer.diameter, finer.passing, count, bands);
    line.spread(finer.diameter, coarser.diameter, coarser.passing - finer.passing, count, bands);
    if (k + 1 == points.size())
      line.spread(coarser.diameter, line.tail_end(coarser, 1), 1 - coarser.passing, count, bands);
  }
  return bands;
}

}  // namespace grainpack
