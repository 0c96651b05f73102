// The report on a packing as a page, and its curves as a table.
#pragma once

#include "dem/options/outputs.hpp"
#include "dem/report/packing_report.hpp"

namespace grainpack {

/// Reads the options of the group Picture. Throws InputError.
Outputs::Write html_writer(const Settings& settings, const PackingReport& report);

void write_curves(const std::filesystem::path& path, const PackingReport& report);

}  // namespace grainpack
