// The commands of the program. Each throws on failure; main turns that into an exit status.
#pragma once

#include <filesystem>

#include "dem/run/commands.hpp"

namespace grainpack::cli {

void pack(const Arguments& arguments);
void clump(const Arguments& arguments);
void sizes(const Arguments& arguments);
void inspect(const Arguments& arguments);
void convert(const Arguments& arguments);
void speedup(const Arguments& arguments);

/// The folder of the sample files that came with this program, wherever it is installed.
/// Throws std::runtime_error if it is missing.
std::filesystem::path data_folder();

}  // namespace grainpack::cli
