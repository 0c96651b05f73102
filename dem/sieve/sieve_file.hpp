// Size distributions as laboratories save them. docs/sieve-files.md lists the forms.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dem/files/text_file.hpp"
#include "dem/model/size_distribution.hpp"
#include "dem/model/units.hpp"

namespace grainpack {

enum class SieveKind { passing, retained, bins };

constexpr std::string_view name(SieveKind kind) {
  if (kind == SieveKind::passing) return "passing";
  return kind == SieveKind::retained ? "retained" : "bins";
}

/// --sieve-unit, --sieve-column, --sieve-kind and --sheet.
struct SieveOptions {
  std::optional<Unit> unit;
  std::optional<std::string> column;
  std::optional<SieveKind> kind;
  std::optional<std::string> sheet;
};

struct SievePoint {
  double size = 0;
  /// The share of the whole sample that is finer, from 0 to 1.
  double passing = 0;
};

/// One sample of a file, as a curve of passing shares whatever form the file has.
struct SieveCurve {
  std::string file;
  /// If the file is a workbook.
  std::optional<std::string> sheet;
  /// The sample's heading, or its number if it has none.
  std::string column;
  /// Of the points' sizes.
  Unit unit;
  SieveKind kind = SieveKind::passing;
  /// The form of the shares in words, such as "mass retained on each sieve".
  std::string form;
  /// What the heading says the shares are shares of: mass, unless it says number.
  Basis basis = Basis::mass;
  /// Sizes rise and passing never falls. The last passes more than the first.
  std::vector<SievePoint> points;
  std::vector<std::string> warnings;

  /// The shares of the sample outside the curve's ends, whose sizes are unknown.
  double finer() const { return points.front().passing; }
  double coarser() const { return 1 - points.back().passing; }

  /// What lies between the curve's ends, with sizes in `to`. The shares add up to 1.
  std::vector<SizeBand> bands(Unit to) const;
};

/// Throws InputError.
SieveCurve read_sieve(const InputFile& file, const SieveOptions& options);

/// As `read_sieve`, from a file's text. `file` is its name in messages.
SieveCurve parse_sieve(std::string_view text, const std::string& file, const SieveOptions& options);

}  // namespace grainpack
