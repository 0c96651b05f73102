#include <fmt/format.h>

#include <algorithm>

#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/model/text.hpp"
#include "dem/options/read_job.hpp"
#include "dem/options/values.hpp"
#include "dem/sieve/diameter_list.hpp"

namespace grainpack {
namespace {

using Parts = std::span<const std::string_view>;

/// Wider than this, the coarse tail that holds the mass is beyond any count.
constexpr double most_sigma = 2;

Basis read_basis(const Settings& settings, Basis usual) {
  const Setting* by = settings.find("by");
  if (by == nullptr) return usual;
  return one_of(*by, {"number", "mass"}) == 0 ? Basis::number : Basis::mass;
}

SizeBand read_range(const Setting& setting, Parts parts, Unit unit) {
  if (parts.size() != 2) setting.refuse("give two diameters, MIN,MAX, with decimal points");
  const SizeBand band{length_in(setting, parts[0], unit), length_in(setting, parts[1], unit), 1};
  if (band.low > band.high) setting.refuse("MIN is larger than MAX");
  return band;
}

SizeDistribution cut_to_range(const Setting& setting, Parts parts, const SizeDistribution& sizes,
                              Unit unit) {
  const SizeBand range = read_range(setting, parts, unit);
  try {
    return sizes.trimmed(range.low, range.high);
  } catch (const InputError& error) {
    setting.refuse(fmt::format("{} {}; check the units", error.what(), unit.name));
  }
}

std::vector<SizeBand> read_classes(const Setting& setting, Parts parts, Unit unit) {
  std::vector<SizeBand> bands;
  for (const std::string_view part : parts) {
    const std::vector<std::string_view> sides = split(part, '=');
    if (sides.size() != 2) setting.refuse(fmt::format("'{}' is not DIAMETER=SHARE", part));
    const double diameter = length_in(setting, sides[0], unit);
    const double share =
        number_in(setting, sides[1].substr(0, sides[1].size() - (sides[1].ends_with('%') ? 1 : 0)));
    if (share < 0 || share > 1e100) setting.refuse(fmt::format("{} is no share", sides[1]));
    bands.push_back({diameter, diameter, share});
  }
  if (std::ranges::max(bands, {}, &SizeBand::share).share < 1e-100)
    setting.refuse("every share is 0");
  return bands;
}

SizeDistribution read_log_normal(const Setting& setting, Parts parts, Basis basis, const Job& job) {
  if (parts.size() != 2 && parts.size() != 4)
    setting.refuse("give MEDIAN,SIGMA or MEDIAN,SIGMA,MIN,MAX");
  const double sigma = number_in(setting, parts[1]);
  if (sigma < 0 || sigma > most_sigma) {
    setting.refuse(
        fmt::format("SIGMA, the standard deviation of ln d, must be from 0 to {}", most_sigma));
  }
  const auto sizes = SizeDistribution::log_normal(length_in(setting, parts[0], job.unit), sigma,
                                                  basis, job.container.dim());
  return parts.size() == 2 ? sizes : cut_to_range(setting, parts.subspan(2), sizes, job.unit);
}

SizeDistribution read_formula(const Setting& setting, Basis basis, const Job& job) {
  const std::vector<std::string_view> halves = split(setting.text(), ':');
  const std::string kind = halves.size() == 2 ? lower_case(halves[0]) : "";
  const std::vector<std::string_view> parts = split(halves.back(), ',');
  if (kind == "lognormal") return read_log_normal(setting, parts, basis, job);
  if (kind == "classes")
    return {read_classes(setting, parts, job.unit), basis, job.container.dim()};
  if (kind != "uniform" && kind != "loguniform") {
    setting.refuse("it must start with uniform:, loguniform:, lognormal: or classes:");
  }
  SizeBand band = read_range(setting, parts, job.unit);
  band.linear = kind == "uniform";
  return {{band}, basis, job.container.dim()};
}

SizeDistribution apply_trim(const Settings& settings, const SizeDistribution& sizes, Unit unit,
                            const Warn& warn) {
  const Setting* trim = settings.find("trim");
  if (trim == nullptr) return sizes;
  SizeDistribution kept = cut_to_range(*trim, split(trim->text(), ','), sizes, unit);
  const double below = sizes.passing(std::nextafter(kept.smallest(), 0.0), Basis::mass);
  const double above = 1 - sizes.passing(kept.largest(), Basis::mass);
  if (below + above > 1e-9) {
    warn(fmt::format(
        "--trim leaves out {:.3g}% of the mass at the fine end and {:.3g}% at the coarse end",
        100 * below, above > 1e-9 ? 100 * above : 0));
  }
  return kept;
}

/// As a sieve file, which gives it a file's checks. It has no header, so lines count its rows.
std::string table_text(const Setting& table) {
  const std::vector<double>& sizes = table.columns.at(0);
  const std::vector<double>& shares = table.columns.at(1);
  if (sizes.size() != shares.size() || sizes.empty()) {
    table.refuse(fmt::format("it has {} sizes and {} shares; give one share for each sieve",
                             sizes.size(), shares.size()));
  }
  std::string text;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (!std::isfinite(sizes[i]) || !std::isfinite(shares[i])) {
      table.refuse(
          fmt::format("line {} holds {} and {}; both must be finite", i + 1, sizes[i], shares[i]));
    }
    // With an exponent, no point can be taken for a thousands separator.
    text += fmt::format("{:.16e}\t{:.16e}\n", sizes[i], shares[i]);
  }
  return text;
}

const std::vector<double>& checked_diameters(const Setting& list, Unit unit) {
  const std::vector<double>& diameters = list.columns.at(0);
  if (diameters.empty() || std::ssize(diameters) > limits::grains) {
    list.refuse(fmt::format("it must hold 1 to {} grains", limits::grains));
  }
  for (std::size_t i = 0; i < diameters.size(); ++i) {
    if (!(diameters[i] >= limits::least_length && diameters[i] <= limits::most_length)) {
      list.refuse(fmt::format("grain {} has the size {}; it must lie between {:g} and {:g} {}",
                              i + 1, diameters[i], limits::least_length, limits::most_length,
                              unit.name));
    }
  }
  return diameters;
}

std::optional<std::string> sheet_of(const Settings& settings) {
  const Setting* sheet = settings.find("sheet");
  return sheet != nullptr ? std::optional(sheet->text()) : std::nullopt;
}

/// For sizes that come from no file.
void forbid_file_options(const Settings& settings) {
  forbid(settings, "sheet", "it needs a workbook, given with --sieve or --diameters");
  forbid(settings, "encoding", "it needs a text file, given with --sieve or --diameters");
}

}  // namespace

SieveCurve read_sieve_curve(const Settings& settings) {
  SieveOptions options{.sheet = sheet_of(settings)};
  if (const Setting* unit = settings.find("sieve-unit")) options.unit = unit_of(*unit);
  if (const Setting* column = settings.find("sieve-column")) options.column = column->text();
  if (const Setting* kind = settings.find("sieve-kind")) {
    constexpr std::array kinds{SieveKind::passing, SieveKind::retained, SieveKind::bins};
    options.kind = kinds.at(one_of(*kind, {"passing", "retained", "bins"}));
  }
  const Setting& sieve = *settings.find("sieve");
  if (sieve.columns.empty()) return read_sieve(input_file(settings, sieve.path()), options);
  forbid_file_options(settings);
  options.unit = options.unit.value_or(read_unit(settings));
  options.kind = options.kind.value_or(SieveKind::passing);
  return parse_sieve(table_text(sieve), sieve.origin + " " + sieve.text(), options);
}

SizeDistribution sieve_sizes(const Settings& settings, const SieveCurve& curve, const Job& job,
                             const Warn& warn) {
  for (const std::string& warning : curve.warnings) warn(warning);
  const SizeDistribution sizes(curve.bands(job.unit), read_basis(settings, curve.basis),
                               job.container.dim());
  return apply_trim(settings, sizes, job.unit, warn);
}

void read_sizes(const Settings& settings, Job& job, const Warn& warn) {
  if (settings.find("sieve") != nullptr) {
    job.sizes = sieve_sizes(settings, read_sieve_curve(settings), job, warn);
    return;
  }
  for (const char* name : {"sieve-unit", "sieve-column", "sieve-kind"}) {
    forbid(settings, name, "it needs --sieve");
  }
  const Setting* list = settings.find("diameters");
  if (list == nullptr || !list->columns.empty()) forbid_file_options(settings);
  const Basis basis = read_basis(settings, Basis::number);
  if (const Setting* formula = settings.find("sizes")) {
    job.sizes = apply_trim(settings, read_formula(*formula, basis, job), job.unit, warn);
    return;
  }
  forbid(settings, "trim", "it needs --sizes or --sieve");
  if (list != nullptr) {
    if (basis == Basis::mass) forbid(settings, "by", "--diameters lists single grains");
    job.diameters = list->columns.empty() ? read_diameters(input_file(settings, list->path()),
                                                           job.unit, sheet_of(settings), warn)
                                          : checked_diameters(*list, job.unit);
    return;
  }
  const Setting* one = settings.find("diameter");
  const double diameter = one != nullptr ? length_in(*one, one->text(), job.unit) : 1;
  job.sizes = {{{diameter, diameter, 1}}, basis, job.container.dim()};
}

}  // namespace grainpack
