// What `grainpack sizes` shows.
#pragma once

#include <string>

#include "dem/sieve/sieve_file.hpp"

namespace grainpack {

/// The sizes that 10% to 90% of the mass passes, and the two coefficients of soil mechanics.
struct Grading {
  double d10 = 0;
  double d30 = 0;
  double d50 = 0;
  double d60 = 0;
  double d90 = 0;
  /// Uniformity: d60 / d10.
  double cu = 0;
  /// Curvature: d30^2 / (d10 d60).
  double cc = 0;
};

Grading grading(const SizeDistribution& sizes);

/// `sizes` is what would be packed, in `unit`: the curve's bands, perhaps trimmed.
/// The curve's warnings are not part of the text.
std::string sieve_report_text(const SieveCurve& curve, const SizeDistribution& sizes, Unit unit);
std::string sieve_report_json(const SieveCurve& curve, const SizeDistribution& sizes, Unit unit);

/// The same for a value of --sizes.
std::string formula_report_text(std::string_view formula, const SizeDistribution& sizes, Unit unit);
std::string formula_report_json(std::string_view formula, const SizeDistribution& sizes, Unit unit,
                                const std::vector<std::string>& warnings);

}  // namespace grainpack
