// The file of --diameters: one grain on each line.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "dem/files/text_file.hpp"
#include "dem/job/job.hpp"
#include "dem/model/units.hpp"

namespace grainpack {

/// The diameters in `unit`, in the file's order. A header may name their unit, pick their column
/// from several, or call them radii, which are doubled. `sheet` is --sheet. Throws InputError.
std::vector<double> read_diameters(const InputFile& file, Unit unit,
                                   const std::optional<std::string>& sheet = {},
                                   const Warn& warn = {});

/// As `read_diameters`, from a file's text. `file` is its name in messages.
std::vector<double> parse_diameters(std::string_view text, const std::string& file, Unit unit);

}  // namespace grainpack
