// What headers and titles call the samples, and what they say of their shares.
#pragma once

#include "dem/sieve/layout.hpp"

namespace grainpack::sieve {

/// Gives names and headings to the samples of one block. Its titles start at row `top`.
void name_samples(const Sheet& sheet, int top, std::vector<Sample>& samples);

/// Where blocks have a heading in common, names their groups after their titles, or else after
/// their lines. The samples are in the order of their blocks.
void name_blocks(const Sheet& sheet, std::vector<Sample>& samples);

}  // namespace grainpack::sieve
