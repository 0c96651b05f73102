#pragma once

#include "dem/sieve/readings.hpp"
#include "dem/sieve/sieve_file.hpp"

namespace grainpack::sieve {

/// Settles what a sample's shares mean, and turns them into a curve of passing shares.
/// Throws InputError where the sheet and the options leave that open, or disagree.
SieveCurve passing_curve(const Sheet& sheet, const Sample& sample, const SieveOptions& options);

}  // namespace grainpack::sieve
