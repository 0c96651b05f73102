// Which rows head a run of numbers, and what they say over each column.
#pragma once

#include "dem/sieve/blocks.hpp"

namespace grainpack::sieve {

/// Finds the header over `sizes`, and reads their heading.
void read_header(const Sheet& sheet, SizeColumn& sizes);

/// The text over a column of the table, through all rows of its header.
std::string heading_text(const Sheet& sheet, const SizeColumn& sizes, int column);

}  // namespace grainpack::sieve
