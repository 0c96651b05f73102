#include <fmt/format.h>

#include <algorithm>

#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/model/text.hpp"
#include "dem/options/read_job.hpp"
#include "dem/options/size_formula.hpp"
#include "dem/options/values.hpp"
#include "dem/sieve/diameter_list.hpp"

namespace grainpack {
namespace {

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
  if (settings.find("sizes") != nullptr) {
    job.sizes = apply_trim(settings, read_formula(settings, job, warn), job.unit, warn);
    return;
  }
  const Basis basis = read_basis(settings, Basis::number);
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
