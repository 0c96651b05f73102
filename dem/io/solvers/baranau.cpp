#include "dem/io/solvers/baranau.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/model/text.hpp"

namespace grainpack {
namespace {

namespace fs = std::filesystem;

/// What packing.nfo says of a run.
struct GeneratorRun {
  double count = 0;
  double volume = 0;
  /// The solid fractions with the given diameters, and with those that were reached.
  double given = 0;
  double reached = 0;
};

std::optional<GeneratorRun> read_nfo(const fs::path& path) {
  std::string text;
  try {
    std::error_code missing;
    if (fs::is_regular_file(path, missing))
      text = lower_case(read_file(path, limits::text_file_bytes));
  } catch (const InputError&) {
    // The grains are read without it.
    return std::nullopt;
  }
  std::map<std::string_view, std::string_view> fields;
  for (std::string_view rest = without_byte_order_mark(text); !rest.empty();) {
    const std::vector<std::string_view> parts = split(take_line(rest), ':');
    if (parts.size() > 1) fields[parts[0]] = parts[1];
  }
  const auto next = [&](std::string_view name) {
    return to_number(take_word(fields[name])).value_or(std::nan(""));
  };
  const GeneratorRun run{next("n"), next("dimensions") * next("dimensions") * next("dimensions"),
                         1 - next("theoretical porosity"), 1 - next("final porosity")};
  if (run.volume > 0 && run.given > 0 && run.reached > 0) return run;
  return std::nullopt;
}

/// Diameters that are all too large make most grains overlap a neighbour by the same share. The
/// overlaps of a loaded bed vary widely. Gives that share, or 0.
double common_overlap(const std::vector<Grain>& grains) {
  // Each costs a pass over all grains, and so many tell the two kinds of bed apart.
  constexpr std::size_t samples = 32;
  std::vector<double> deepest;
  for (std::size_t i = 0; i < grains.size(); i += (grains.size() + samples - 1) / samples) {
    double nearest = 1;
    for (const Grain& other : grains) {
      const Vec3 between = other.position - grains[i].position;
      const double reach = other.radius + grains[i].radius;
      if (&other == &grains[i] || dot(between, between) >= reach * reach) continue;
      nearest = std::min(nearest, norm(between) / reach);
    }
    deepest.push_back(1 - nearest);
  }
  std::ranges::sort(deepest);
  // In stressed and settled beds the median is about half of the largest. Less than 0.1% may be
  // rounding.
  const bool common = deepest[(deepest.size() - 1) / 2] > 0.85 * deepest.back();
  return common && deepest.back() > 1e-3 ? deepest.back() : 0;
}

}  // namespace

std::optional<std::string> unscaled_diameters(const fs::path& path,
                                              const std::vector<Grain>& grains) {
  const fs::path nfo = path.parent_path() / "packing.nfo";
  const bool generators_name = unpacked_name(path).filename() == "packing.xyzd";
  constexpr std::string_view cause = "Baranau's generator saves its diameters unscaled";
  if (const auto run = read_nfo(nfo)) {
    double solids = 0;
    for (const Grain& grain : grains) solids += grain_volume(2 * grain.radius, 3);
    const double fraction = solids / run->volume;
    // The porosities may have been rounded to six digits.
    const auto is_about = [&](double other) { return std::abs(fraction - other) < 1e-5; };
    const bool same_count = run->count == static_cast<double>(grains.size());
    if (same_count && is_about(run->reached)) return std::nullopt;
    if (generators_name || (same_count && is_about(run->given))) {
      const bool fits = same_count && is_about(run->given);
      return fmt::format(
          "{}: {}, and they are read as they stand. By {}{}, multiply them by {:.7g}, which gives "
          "the porosity {:.6g}",
          path.string(), cause, nfo.string(), fits ? "" : ", which may be of other grains",
          std::cbrt(run->reached / run->given), 1 - run->reached);
    }
  }
  // The generator makes no beds of discs, whose crystals have even overlaps when loaded.
  if (std::ranges::all_of(grains, [](const Grain& grain) { return grain.position.z == 0; }))
    return std::nullopt;
  const double overlap = common_overlap(grains);
  if (!generators_name && overlap == 0) return std::nullopt;
  return fmt::format(
      "{}: {}{}. If it made this file, multiply them by ((1 - final porosity) / (1 - theoretical "
      "porosity))^(1/3); put that run's packing.nfo beside the file to be told the factor",
      path.string(), cause,
      overlap == 0 ? "" : fmt::format(", and most of these overlap by {:.2g}%", 100 * overlap));
}

}  // namespace grainpack
