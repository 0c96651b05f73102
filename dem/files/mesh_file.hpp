#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "dem/mesh/triangle.hpp"

namespace grainpack {

namespace limits {
inline constexpr std::int64_t mesh_file_bytes = std::int64_t{1} << 30;
inline constexpr std::int64_t mesh_triangles = 10'000'000;
}  // namespace limits

/// Reads STL, OBJ or PLY, by extension, with all the digits that the file has. The name may go on
/// with .gz. Throws InputError.
std::vector<Triangle> read_mesh(const std::filesystem::path& path);

/// The facets of a text STL file. Unlike binary STL, it keeps every digit, so that no wall is
/// rounded into a grain.
std::string stl_facets(const std::vector<Triangle>& triangles);

}  // namespace grainpack
