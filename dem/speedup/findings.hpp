// What a study shows, in sentences.
#pragma once

#include "dem/speedup/study.hpp"

namespace grainpack::timing {

struct Findings {
  std::string result;
  /// Why the times may mislead.
  std::vector<std::string> warnings;
  /// Empty unless it was a quick run.
  std::string quick_run;
  std::vector<std::string> details;
};

Findings findings_of(const Study& study);

/// Three digits or more, and never an exponent. A dash for what is missing.
std::string number_text(const std::optional<double>& value);
std::string with_interval(const Ratio& ratio);
/// "10,000 grains".
std::string grains_text(Index count);
std::string share_text(const std::optional<double>& share);
std::string_view span_name(Span span);

}  // namespace grainpack::timing
