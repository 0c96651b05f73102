// The curves of a packing, for its page and for its table.
#pragma once

#include "dem/report/packing_report.hpp"

namespace grainpack {

struct Curve {
  /// "measured", "asked", or the name of a correlation.
  std::string source;
  /// A length is in the packing's unit.
  std::vector<double> x;
  std::vector<double> y;
};

/// Curves of one quantity against another. The measured ones come first, and there are none if the
/// bed has nothing to measure.
struct CurveSet {
  std::string_view name;
  std::string_view x_name;
  std::string_view y_name;
  std::vector<Curve> curves;
  bool x_is_length = true;
};

CurveSet radial_curves(const Structure& structure);
/// The core's porosity as one point, and the correlations over a range of tubes round it.
CurveSet tube_curves(const Structure& structure);
CurveSet height_curves(const Structure& structure);
CurveSet wall_curves(const Structure& structure);
CurveSet pair_curves(const Structure& structure);
CurveSet grading_curves(const PackingReport& report);
/// The percentage of the measured bodies with each number of contacts.
CurveSet contact_curves(const PackingReport& report);

/// All of them as CSV, with a row for each point.
std::string curves_csv(const PackingReport& report, const Structure& structure);

}  // namespace grainpack
