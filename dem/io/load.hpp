#pragma once

#include "dem/io/format_table.hpp"
#include "dem/options/settings.hpp"

namespace grainpack {

/// Reads a packing file, and takes from the settings what the file does not say or they overrule:
/// unit, container, material and contact gap. The packing is checked, but not yet measured.
/// Throws InputError.
PackingReport load(const FormatFile& file, const Settings& settings, const Warn& warn);

}  // namespace grainpack
