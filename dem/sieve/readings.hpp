#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dem/sieve/layout.hpp"
#include "dem/sieve/sieve_file.hpp"

namespace grainpack::sieve {

/// One row of a sample.
struct Reading {
  /// "sand.csv line 7"
  std::string place;
  double size = 0;
  /// If the row gives both edges of a bin, `size` is the lower one.
  std::optional<double> upper;
  /// Empty if the cell is.
  std::optional<double> share;
};

/// A row right under the table, with a share but words for a size.
struct StrayRow {
  std::string place;
  std::string label;
};

/// The numbers of one sample, before anything is known of what its shares mean.
struct Readings {
  Unit unit;
  /// Smallest size first. At least two.
  std::vector<Reading> rows;
  /// Whether the file has the sizes in rising or falling order; if not, where it breaks it.
  std::optional<std::string> disorder;
  /// Where a gap and a subtitle stand between two sizes.
  std::optional<std::string> interruption;
  std::optional<StrayRow> stray;
  std::optional<double> pan;
  std::optional<double> oversize;
  std::optional<double> total;
  /// The shares' heading, with what the cells' own % and g add.
  Heading heading;
  /// The cells themselves have % signs, so 0.9 cannot be a fraction.
  bool percent_signs = false;
};

/// Throws InputError for any cell of the table that is not understood. `unit` is --sieve-unit.
Readings take_readings(const Sheet& sheet, const Sample& sample, std::optional<Unit> unit);

/// Settles what a sample's shares mean, and turns them into a curve of passing shares.
/// Throws InputError where the sheet and the options leave that open, or disagree.
SieveCurve passing_curve(const Sheet& sheet, const Sample& sample, const SieveOptions& options);

}  // namespace grainpack::sieve
