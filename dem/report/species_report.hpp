// What a packing has of each species.
#pragma once

#include "dem/report/packing_report.hpp"

namespace grainpack {

/// In the order of their numbers. Empty if the packing has no species. For a part, it is
/// collective unless the report has them already.
std::vector<SpeciesContent> species_contents(const PackingReport& report);

}  // namespace grainpack
