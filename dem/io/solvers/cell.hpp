// A file's cell is a box in three dimensions. These functions lead from it to a container and back.
#pragma once

#include "dem/io/formats/formats.hpp"

namespace grainpack {

/// The container's bounds, one grain thick in 2D, since a flat cell is refused. They grow where a
/// centre lies on or beyond a wall, as in some converted packings, since such a grain is dropped.
Domain cell_around(const Packing& packing);

/// The cell as a box, which is 2D if it spans z = 0 and several grains all lie there.
Container box_of_cell(const Domain& cell, const std::vector<Grain>& grains);

/// Sets the container, and moves the centres into it along its periodic axes.
void set_container(ParsedFile& parsed, const Container& container, bool periodic_known);

bool has_walls(const Container& container);

}  // namespace grainpack
