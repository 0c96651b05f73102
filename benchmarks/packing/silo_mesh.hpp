#pragma once

#include <filesystem>

namespace grainpack {

/// Writes a cone under a barrel of diameter 100, open at both ends, as a binary STL file of
/// 100,000 triangles. Its volume is about 900,000.
void write_silo(const std::filesystem::path& path);

}  // namespace grainpack
