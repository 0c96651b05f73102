// The styles of units that the data and dump files of LAMMPS may name.
#pragma once

#include "dem/io/formats/formats.hpp"

namespace grainpack {

/// Gives a file the style's length, and turns its densities into kg/m^3. Does nothing for a style
/// that granular runs do not use.
inline void apply_lammps_units(std::string_view style, ParsedFile& parsed) {
  struct Style {
    std::string_view name;
    std::string_view length;
    double density;
  };
  for (const Style& known : {Style{"si", "m", 1}, Style{"cgs", "cm", 1e3},
                             Style{"micro", "um", 1e3}, Style{"nano", "nm", 1e6}}) {
    if (known.name != style) continue;
    parsed.unit = find_unit(known.length);
    if (parsed.density) *parsed.density *= known.density;
    for (double& density : parsed.densities) density *= known.density;
  }
}

}  // namespace grainpack
