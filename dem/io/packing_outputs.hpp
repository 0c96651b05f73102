#pragma once

#include "dem/options/outputs.hpp"
#include "dem/report/packing_report.hpp"

namespace grainpack {

/// Adds the files that the settings ask for about a packing: `--output`, `--decks`, `--contacts`,
/// `--bonds`, `--surface` and `--paraview`. `document` is read only when they are written.
/// Throws InputError.
void add_packing_outputs(const Settings& settings, const PackingReport& report, Outputs& outputs);

/// The path of a setting whose name ends in `extension`. Refuses any other.
std::filesystem::path path_ending_in(const Setting& setting, std::string_view extension);

}  // namespace grainpack
