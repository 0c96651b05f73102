// Finds openings from the hollows behind them, where no one face or open edge outlines them: a
// stepped or notched rim, or one that baffles run into.
#pragma once

#include <array>
#include <vector>

#include "dem/mesh/polygon.hpp"
#include "dem/mesh/regions.hpp"

namespace grainpack {

/// Two sets of loops around the hollows that the open air still reaches. In the first, a hollow
/// ends at every ridge. In the second it goes on over the ridges that it shelters, as those of
/// ribs.
std::array<std::vector<Polygon>, 2> find_mouths(const Regions& regions);

}  // namespace grainpack
