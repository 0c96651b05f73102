// A clump's template: a table with a row for each sphere.
#pragma once

#include <span>
#include <vector>

#include "dem/files/text_file.hpp"
#include "dem/model/grain.hpp"

namespace grainpack {

/// The columns are x, y, z and radius, unless a header names them. Throws InputError with the line
/// at fault.
std::vector<Grain> read_clump_file(const InputFile& file);

/// With the header x,y,z,r, as DEM-Engine reads it.
std::string clump_file_text(std::span<const Grain> spheres);

}  // namespace grainpack
