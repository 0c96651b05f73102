// A file's cell is a box in three dimensions. These functions lead from it to a container and back.
#pragma once

#include "dem/io/formats/formats.hpp"
#include "dem/io/solvers/lines.hpp"

namespace grainpack {

/// The container's bounds, one grain thick in 2D, since a flat cell is refused. They grow where a
/// centre lies on or beyond a wall, as in some converted packings, since such a grain is dropped.
Domain cell_around(const Packing& packing);

/// The cell as a box, which is 2D if it spans z = 0 and several grains all lie there.
Container box_of_cell(const Domain& cell, const std::vector<Grain>& grains);

/// Takes another program's box as the container. The centres are not yet wrapped into it, since the
/// settings may replace it.
void set_cell(ParsedFile& parsed, const Container& box, bool periodic_known);

bool has_walls(const Container& container);

// What the data and dump files of LAMMPS have in common about their box.
inline constexpr std::string_view triclinic =
    "the box is triclinic; only a rectangular one is read";

/// The length of the edge vector that starts the line. OVITO writes even a plain box as vectors.
inline double edge_length(const Lines& lines, int axis) {
  if (lines.number((axis + 1) % 3) != 0 || lines.number((axis + 2) % 3) != 0) {
    lines.refuse(triclinic);
  }
  if (lines.number(axis) <= 0) lines.refuse("the edge of the box must have a positive length");
  return lines.number(axis);
}

}  // namespace grainpack
