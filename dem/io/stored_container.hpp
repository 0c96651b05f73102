#pragma once

#include "dem/io/formats/formats.hpp"
#include "dem/options/settings.hpp"

namespace grainpack {

/// The container of a packing file, with what the settings add or change. A shape in the settings
/// replaces the file's. Throws InputError where neither gives the shape, or the periodic axes.
Container choose_container(const ParsedFile& parsed, const std::string& file,
                           const Settings& settings, Unit unit, const Warn& warn);

}  // namespace grainpack
