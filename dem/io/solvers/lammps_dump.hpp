#pragma once

#include "dem/io/formats/formats.hpp"
#include "dem/io/solvers/lines.hpp"

namespace grainpack {

/// A dump has no extension of its own, and is often named like a data file or as plain text.
inline bool is_dump(const Lines& unread) { return unread.comes_next("ITEM: "); }

ParsedFile read_dump_lines(Lines& lines);

}  // namespace grainpack
