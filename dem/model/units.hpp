#pragma once

#include <optional>
#include <string_view>

namespace grainpack {

/// A unit of length.
struct Unit {
  std::string_view name = "m";
  /// A whole number for every unit, so that conversions round as little as possible.
  double nanometres = 1e9;

  double metres() const { return nanometres / 1e9; }
  bool operator==(const Unit&) const = default;
};

inline constexpr std::string_view unit_names = "m, cm, mm, um, nm or in";

/// Knows symbols and words in any letter case: "mm", "µm", "Microns", "inch".
std::optional<Unit> find_unit(std::string_view text);

double convert(double length, Unit from, Unit to);

}  // namespace grainpack
