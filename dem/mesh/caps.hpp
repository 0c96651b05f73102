// Closes whatever may be an opening. Too many caps do no harm: those that turn out to lie within a
// region, outside all regions or on a wall are dropped later.
#pragma once

#include "dem/mesh/surface.hpp"

namespace grainpack {

/// Caps numbered below this are the faces of the bounding box.
inline constexpr int box_caps = 6;

/// Spans the loops of open edges, and the sharp rims where a thick wall ends.
void cap_rims(Surface& surface);

/// Adds the faces of the bounding box, for openings that have no rim: rounded lips, troughs, and
/// boxes built of separate plates.
void cap_with_box(Surface& surface);

}  // namespace grainpack
