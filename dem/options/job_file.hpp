#pragma once

#include "dem/options/settings.hpp"

namespace grainpack {

/// Reads a TOML file with one key per option. Throws InputError with the line at fault.
Settings read_job_file(const std::filesystem::path& path);

}  // namespace grainpack
