#include "dem/sieve/sieve_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/model/text.hpp"
#include "dem/sieve/readings.hpp"
#include "dem/sieve/size_file.hpp"

namespace grainpack {
namespace {

using sieve::Heading;
using sieve::Sample;
using sieve::Sheet;

std::string list_of(const Sheet& sheet, const std::vector<Sample>& samples) {
  constexpr std::size_t most = 40;
  std::string list;
  for (std::size_t i = 0; i < std::min(samples.size(), most); ++i) {
    const Sample& sample = samples[i];
    const auto namesakes = std::ranges::count(samples, sample.name, &Sample::name);
    const std::string number = fmt::format("{}", sheet.number(sample.column));
    if (i > 0) list += ", ";
    if (sample.name.empty()) {
      list += number;
    } else {
      list += sieve::in_quotes(sample.name) + (namesakes > 1 ? fmt::format(" ({})", number) : "");
    }
  }
  return samples.size() > most ? fmt::format("{} and {} more", list, samples.size() - most) : list;
}

template <class Test>
std::vector<Sample> those(std::vector<Sample> samples, Test test) {
  std::erase_if(samples, [&](const Sample& sample) { return !test(sample); });
  return samples;
}

/// By the whole heading, else by number, else by whole words of the heading.
std::vector<Sample> named(const Sheet& sheet, const std::vector<Sample>& samples,
                          const std::string& column) {
  const std::string wanted = lower_case(trim(column));
  auto found = those(samples, [&](const Sample& s) { return lower_case(s.name) == wanted; });
  if (found.empty()) {
    found = those(samples,
                  [&](const Sample& s) { return to_number(wanted) == sheet.number(s.column); });
    // "2" must not quietly mean "Sample 1" because that is the second column.
    const auto by_words = those(samples, [&](const Sample& s) {
      return fmt::format(" {} ", lower_case(s.name)).find(fmt::format(" {} ", wanted)) !=
             std::string::npos;
    });
    if (!by_words.empty()) found = by_words;
  }
  if (found.empty()) {
    throw InputError(fmt::format("{} has no column {}; --sieve-column may be {}", sheet.name(),
                                 sieve::in_quotes(column), list_of(sheet, samples)));
  }
  return found;
}

/// Whether two curves are the same between their ends, but for the rounding of a lab sheet.
bool agree(const SieveCurve& a, const SieveCurve& b) {
  const SizeDistribution first(a.bands(a.unit), Basis::mass, 3);
  const SizeDistribution second(b.bands(a.unit), Basis::mass, 3);
  return std::ranges::all_of(a.points, [&](const SievePoint& point) {
    return std::abs(first.passing(point.size, Basis::mass) -
                    second.passing(point.size, Basis::mass)) < 0.015;
  });
}

/// A lab sheet works one sample through several columns: mass retained, percent retained, percent
/// passing. Gives its curve, or nothing if the columns are different samples.
std::optional<SieveCurve> worked_sample(const Sheet& sheet, const std::vector<Sample>& samples,
                                        const SieveOptions& options) {
  std::set<std::array<bool, 4>> forms;
  for (const Sample& sample : samples) {
    const Heading& h = sample.heading;
    const bool new_form = forms.insert({h.passing, h.retained, h.cumulative, h.percent}).second;
    if (!h.is_share() || !new_form) return std::nullopt;
  }
  const auto merit = [&](const Sample& sample) {
    const Heading& h = sample.heading;
    const bool asked = options.kind == SieveKind::passing    ? h.passing
                       : options.kind == SieveKind::retained ? h.retained
                                                             : options.kind && !h.states_kind();
    // Cumulative columns allow for what was washed out before sieving.
    return std::array{asked, h.passing, h.cumulative, h.retained, h.percent};
  };
  const Sample& best = *std::ranges::max_element(samples, {}, merit);
  SieveCurve curve = sieve::passing_curve(sheet, best, options);
  for (const Sample& other : samples) {
    // Bins whose edges are not stated cannot be compared.
    if (&other == &best || !other.heading.states_kind()) continue;
    if (!agree(curve, sieve::passing_curve(sheet, other, {.unit = options.unit}))) {
      return std::nullopt;
    }
  }
  return curve;
}

SieveCurve curve_of(const sieve::TableText& source, const SieveOptions& options) {
  Sheet sheet(source);
  std::vector<Sample> samples = sieve::find_samples(sheet);
  if (options.column) samples = named(sheet, samples, *options.column);
  const auto proper = those(samples, [](const Sample& sample) { return !sample.heading.aside; });
  if (!proper.empty()) samples = proper;
  if (samples.size() == 1) return sieve::passing_curve(sheet, samples.front(), options);
  if (auto curve = worked_sample(sheet, samples, options)) return *curve;
  const bool ragged = sheet.separator() == ',' && samples.back().name.empty();
  throw InputError(fmt::format(
      "{} has several samples; pick one with --sieve-column: {}{}", source.name,
      list_of(sheet, samples),
      ragged ? ". If its commas are decimal marks, separate the cells with semicolons" : ""));
}

}  // namespace

std::vector<SizeBand> SieveCurve::bands(Unit to) const {
  const double within = points.back().passing - points.front().passing;
  std::vector<SizeBand> result;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double share = points[i].passing - points[i - 1].passing;
    if (share <= 0) continue;
    result.push_back({.low = convert(points[i - 1].size, unit, to),
                      .high = convert(points[i].size, unit, to),
                      .share = share / within});
  }
  return result;
}

SieveCurve parse_sieve(std::string_view text, const std::string& file,
                       const SieveOptions& options) {
  return curve_of({.text = text, .name = file}, options);
}

SieveCurve read_sieve(const InputFile& file, const SieveOptions& options) {
  const auto fit = [&](const sieve::TableText& source) {
    Sheet sheet(source);
    sieve::find_samples(sheet);
    return sieve::Fit::sure;
  };
  SieveCurve curve;
  sieve::read_size_file(file, options.sheet, limits::text_file_bytes, "a grading", fit,
                        [&](const sieve::TableText& source) {
                          curve = curve_of(source, options);
                          curve.sheet = source.sheet;
                        });
  curve.file = file.path.string();
  return curve;
}

}  // namespace grainpack
