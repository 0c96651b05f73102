// What a packing has of each species.
#pragma once

#include "dem/report/packing_report.hpp"

namespace grainpack {

struct SpeciesContent {
  /// Its number, if it has none.
  std::string name;
  /// Of bodies.
  Index count = 0;
  double mass_share = 0;
  double volume_share = 0;
};

/// In the order of their numbers. Empty if the packing has no species.
std::vector<SpeciesContent> species_contents(const PackingReport& report);

}  // namespace grainpack
