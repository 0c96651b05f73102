#pragma once

#include "dem/io/formats/formats.hpp"
#include "dem/options/settings.hpp"
#include "dem/packer.hpp"

namespace grainpack {

/// As a file would give them. A caller can mend its arrays, so what a file's reader would leave out
/// with a warning throws InputError here.
ParsedFile read_arrays(const GrainArrays& arrays, const Settings& settings);

}  // namespace grainpack
