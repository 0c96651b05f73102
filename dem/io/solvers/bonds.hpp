// The cement of a bonded model: at each contact, a beam as thick as the smaller grain (Potyondy and
// Cundall, 2004). LAMMPS takes its stiffness by type, so the bonds are sorted into classes of size.
#pragma once

#include "dem/report/packing_report.hpp"

namespace grainpack {

struct Bond {
  /// Places in the packing, and among the types.
  std::uint32_t first;
  std::uint32_t second;
  std::uint32_t type;
};

/// In metres, and the means over the bonds of a class.
struct BondType {
  double radius = 0;
  double length = 0;
};

struct Bonds {
  std::vector<Bond> pairs;
  std::vector<BondType> types;
};

/// For the pairs within the report's contact gap. Throws InputError if there are none.
Bonds bonds_of(const PackingReport& report);

}  // namespace grainpack
