#include "dem/model/units.hpp"

#include <algorithm>
#include <array>

#include "dem/model/text.hpp"

namespace grainpack {
namespace {

struct Spellings {
  Unit unit;
  std::array<std::string_view, 8> words;
};

constexpr std::array<Spellings, 6> spellings{{
    {{"m", 1e9}, {"m", "metre", "meter"}},
    {{"cm", 1e7}, {"cm", "centimetre", "centimeter"}},
    {{"mm", 1e6}, {"mm", "millimetre", "millimeter"}},
    // The micro sign, and Greek mu in both cases.
    {{"um", 1e3}, {"um", "\u00b5m", "\u03bcm", "\u039cm", "micron", "micrometre", "micrometer"}},
    {{"nm", 1}, {"nm", "nanometre", "nanometer"}},
    {{"in", 2.54e7}, {"in", "inch", "inches"}},
}};

}  // namespace

std::optional<Unit> find_unit(std::string_view text) {
  const std::string word = lower_case(trim(text));
  if (word.empty()) return std::nullopt;
  const auto matches = [&](std::string_view known) {
    // "ms" is no plural, so only words take an s.
    return word == known || (known.size() > 4 && word == std::string(known) + "s");
  };
  for (const Spellings& entry : spellings) {
    if (std::ranges::any_of(entry.words, matches)) return entry.unit;
  }
  return std::nullopt;
}

double convert(double length, Unit from, Unit to) {
  return from.nanometres >= to.nanometres ? length * (from.nanometres / to.nanometres)
                                          : length / (to.nanometres / from.nanometres);
}

}  // namespace grainpack
