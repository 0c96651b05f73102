// One curve from the columns that belong to one sample.
#pragma once

#include <optional>
#include <vector>

#include "dem/sieve/readings.hpp"

namespace grainpack::sieve {

/// The curve of `chosen`: a single column, the columns through which a lab sheet works one sample,
/// or the parts of one table. Empty if they are different samples. `all` are the sheet's samples.
/// Throws InputError.
std::optional<SieveCurve> one_curve(const Sheet& sheet, const std::vector<Sample>& chosen,
                                    const std::vector<Sample>& all, const SieveOptions& options);

}  // namespace grainpack::sieve
