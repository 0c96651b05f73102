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
  /// A row under the table that may hold what was washed out, or passed the last sieve.
  std::optional<StrayRow> fines;
  /// A row such as "Pan weight (g)" that is taken for the pan, but might be its tare.
  std::optional<StrayRow> doubtful_pan;
  std::optional<double> pan;
  /// The size in "<63".
  std::optional<double> pan_size;
  std::optional<double> oversize;
  std::optional<double> total;
  /// The largest that the titles or the footers give.
  std::optional<double> sample_mass;
  /// The shares' heading, with what the cells' own % and g add.
  Heading heading;
  /// The cells themselves have % signs, so 0.9 cannot be a fraction.
  bool percent_signs = false;
};

/// Throws InputError for any cell of the table that is not understood. `unit` is --sieve-unit.
Readings take_readings(const Sheet& sheet, const Sample& sample, std::optional<Unit> unit);

/// The parts of one table that goes on in another column or on another page. Empty if their sizes
/// overlap.
std::optional<Readings> join_readings(std::vector<Readings> parts);

/// Settles what the readings of a sample mean, and turns them into a curve of passing shares.
/// Throws InputError where the sheet and `kind`, which is --sieve-kind, leave that open or
/// disagree.
SieveCurve passing_curve(const Sheet& sheet, const Sample& sample, Readings readings,
                         std::optional<SieveKind> kind);

}  // namespace grainpack::sieve
