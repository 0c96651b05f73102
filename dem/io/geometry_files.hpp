// The files that show or list what surrounds and joins the grains.
#pragma once

#include <filesystem>

#include "dem/report/packing_report.hpp"

namespace grainpack {

/// The container's boundary. In .vtp, the cell array `periodic` marks the faces that are no walls.
void write_surface_vtp(const std::filesystem::path& path, const PackingReport& report);
void write_surface_stl(const std::filesystem::path& path, const PackingReport& report);

/// One line per contact, in .vtp. Across a periodic face, it ends at the image of its grain.
void write_contact_network(const std::filesystem::path& path, const PackingReport& report);

/// The same contacts as CSV.
void write_bonds(const std::filesystem::path& path, const PackingReport& report);

}  // namespace grainpack
