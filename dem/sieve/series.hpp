// The look of a column's numbers, before anything is known of what they are.
#pragma once

#include <cmath>
#include <vector>

#include "dem/sieve/sheet.hpp"

namespace grainpack::sieve {

/// Rounded shares miss their total by up to 2% of it.
inline bool is_near(double sum, double whole) { return std::abs(sum - whole) <= 0.02 * whole; }

/// How far two columns of one sample may differ, as a share of it, with whole percents in one.
inline constexpr double sheet_rounding = 0.015;

struct Series {
  /// Skips the cells with no number. The values are only good for comparing with one another, as
  /// the decimal mark is not yet settled.
  Series(const Sheet& sheet, int column, const std::vector<int>& rows);

  /// How many values differ from the one before.
  std::size_t changes() const;
  bool is_monotone() const;
  bool is_ordered() const { return is_monotone() && changes() + 1 == values.size(); }
  bool counts_rows() const;
  /// They add up to the whole, or climb through half of it or more.
  bool behaves_as_shares() const;
  /// Most values are those of `other` one row on, as the two edges of bins are.
  bool follows(const Series& other) const;
  /// They are the running total of `shares`, on any scale and in either direction.
  bool sums(const Series& shares) const;

  std::vector<double> values;
};

}  // namespace grainpack::sieve
