// What grainpack's VTK files hold beside their grains, as one line of JSON.
#pragma once

#include <string>

#include "dem/io/formats/formats.hpp"

namespace grainpack {

/// The version of the format, the unit, the container, the material and the recipe. Nothing in it
/// depends on the machine, the time or the names of outputs.
std::string header_json(const PackingReport& report);

/// All but the grains. `cavity` brings the walls of a mesh container, and nothing else.
/// Throws InputError, without the file's name.
ParsedFile read_header(const std::string& text, Cavity cavity);

}  // namespace grainpack
