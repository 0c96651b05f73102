#pragma once

#include "dem/io/format_table.hpp"
#include "dem/io/formats/formats.hpp"
#include "dem/options/settings.hpp"

namespace grainpack {

/// Whether the grains alone will do, if neither the file nor the settings give the container.
enum class Need { container, grains };

/// Reads a packing file, and takes from the settings what the file does not say or they overrule:
/// unit, container, material and contact gap. The packing is checked, and tiled or cut if they
/// say so, but not yet measured. Throws InputError.
PackingReport load(const FormatFile& file, const Settings& settings, const Warn& warn,
                   Need need = Need::container);
/// The same for grains that are already in memory. Messages call them `name`.
PackingReport load(ParsedFile parsed, const std::string& name, const Settings& settings,
                   const Warn& warn, Need need = Need::container);

/// A file that names no unit counts as having this one.
void change_unit(ParsedFile& parsed, Unit to);

/// The container of a packing file, with what the settings add or change. A shape in the settings
/// replaces the file's. Throws InputError where neither gives the shape, or the periodic axes.
Container choose_container(const ParsedFile& parsed, const std::string& file,
                           const Settings& settings, Unit unit, const Warn& warn);

/// Whether `choose_container` would have to ask for the shape or the periodic axes.
bool lacks_container(const ParsedFile& parsed, const Settings& settings);

/// A walled box that stands in for the container where there is none.
Container box_round_grains(const ParsedFile& parsed, const Settings& settings);

}  // namespace grainpack
