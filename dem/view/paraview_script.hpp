#pragma once

#include <filesystem>

#include "dem/report/packing_report.hpp"

namespace grainpack {

/// The files that a script opens. The last two may be empty.
struct ParaviewFiles {
  std::filesystem::path grains;
  std::filesystem::path container;
  std::filesystem::path contacts;
  std::filesystem::path series;
};

/// The script finds the files relative to itself, so that they can be moved together.
void write_paraview_script(const std::filesystem::path& path, const ParaviewFiles& shown,
                           const PackingReport& report);

}  // namespace grainpack
