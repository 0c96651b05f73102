// From what a file says of its rows to the bodies of a packing.
#pragma once

#include "dem/io/formats/formats.hpp"
#include "dem/options/settings.hpp"

namespace grainpack {

/// The report has its rows, its container and its source. Rows that cannot be rigid clumps stay
/// single spheres, with a warning, unless the file or --shape says that they are clumps. Then this
/// throws InputError.
void restore_bodies(ParsedFile& parsed, const Settings& settings, PackingReport& report,
                    const Warn& warn);

}  // namespace grainpack
