// Finds files with too many items before they are parsed, in one quick pass and next to no memory.
// Pipes and unusual layouts get past this, so the parsers count too.
#pragma once

#include <cstdint>
#include <filesystem>

namespace grainpack {

/// An STL, OBJ or PLY file has at least this many triangles, or is damaged.
std::int64_t least_triangles(const std::filesystem::path& path);

/// Throws InputError if a table has more rows of numbers than a job may have grains.
void check_row_count(const std::filesystem::path& path);

}  // namespace grainpack
