// AGS4, the format in which site investigations hand over their data.
#pragma once

#include <optional>
#include <string>

#include "dem/sieve/cells.hpp"

namespace grainpack::sieve {

/// If the text is AGS4, its group GRAT as a plain table of sample, size and passing, with tabs, and
/// with each row on the line where it was. Throws InputError if it has no such group.
std::optional<std::string> ags_gradings(const TableText& source, char separator);

}  // namespace grainpack::sieve
