#pragma once

#include "dem/io/format_table.hpp"
#include "dem/io/formats/formats.hpp"
#include "dem/options/settings.hpp"

namespace grainpack {

/// Reads a packing file, and takes from the settings what the file does not say or they overrule:
/// unit, container, material and contact gap. The packing is checked, but not yet measured.
/// Throws InputError.
PackingReport load(const FormatFile& file, const Settings& settings, const Warn& warn);

/// The container of a packing file, with what the settings add or change. A shape in the settings
/// replaces the file's. Throws InputError where neither gives the shape, or the periodic axes.
Container choose_container(const ParsedFile& parsed, const std::string& file,
                           const Settings& settings, Unit unit, const Warn& warn);

}  // namespace grainpack
