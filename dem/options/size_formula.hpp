// The values of --sizes, such as uniform:1,2. Each function refuses through the setting.
#pragma once

#include "dem/job/job.hpp"
#include "dem/options/settings.hpp"

namespace grainpack {

/// That of --by, or else `usual`.
Basis read_basis(const Settings& settings, Basis usual);

/// Before any --trim. The job has its unit and container.
SizeDistribution read_formula(const Settings& settings, const Job& job, const Warn& warn);

/// The sizes within `range`, which are the parts MIN and MAX of the setting's text.
SizeDistribution cut_to_range(const Setting& setting, std::span<const std::string_view> range,
                              const SizeDistribution& sizes, Unit unit);

}  // namespace grainpack
