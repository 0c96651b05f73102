#pragma once

#include "dem/job/packing.hpp"

namespace grainpack {

/// A point of the pore space, with as much room round it as a short search finds. It tells a mesher
/// which side of the surfaces to keep. Empty if the search finds no pore.
std::optional<Vec3> roomy_pore(const Packing& packing);

}  // namespace grainpack
