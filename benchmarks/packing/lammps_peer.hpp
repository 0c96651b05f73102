#pragma once

#include <filesystem>
#include <optional>

#include "dem/job/packing.hpp"

namespace grainpack {

struct PeerResult {
  Packing packing;
  double seconds = 0;
};

/// Has LAMMPS's conjugate-gradient minimiser separate spheres of diameter 1 in a periodic cube,
/// working in `folder`. Returns nothing if the program `lmp` is not installed.
std::optional<PeerResult> pack_with_lammps(Index count, double solid_fraction,
                                           const std::filesystem::path& folder);

}  // namespace grainpack
