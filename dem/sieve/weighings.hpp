// What a sheet says of the weighing: the tare of each sieve, and the mass of the whole sample.
#pragma once

#include <optional>

#include "dem/sieve/layout.hpp"

namespace grainpack::sieve {

/// How far from its table the facts of a sample may stand.
inline constexpr int most_rows_of_facts = 12;

/// The column to subtract from a sample that was weighed with its sieves. Throws InputError if
/// there is none, or if the sample's heading leaves open whether it was.
std::optional<int> tare_column(const Sheet& sheet, const Sample& sample);

/// The largest number labelled as the dry sample's mass, just above or under the table.
std::optional<double> sample_mass(const Sheet& sheet, const Sample& sample);

}  // namespace grainpack::sieve
