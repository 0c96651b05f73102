#pragma once

#include <filesystem>

namespace grainpack::cli {

/// The folder of the sample files that came with this program, wherever it is installed.
/// Throws std::runtime_error if it is missing.
std::filesystem::path data_folder();

}  // namespace grainpack::cli
