// The one table of packing formats. A format is one file, and one row in format_table.cpp.
#pragma once

#include "dem/io/formats/formats.hpp"

namespace grainpack {

std::span<const Format> formats();

enum class Access { read, write };

struct FormatFile {
  const Format* format;
  std::filesystem::path path;
};

/// The format and the file that FORMAT:FILE or FILE names. A lone - is CSV. Throws InputError
/// if no format fits.
FormatFile find_format(const std::string& text, Access access);

}  // namespace grainpack
