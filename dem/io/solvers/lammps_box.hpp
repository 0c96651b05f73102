// What the data and dump files of LAMMPS have in common about their box.
#pragma once

#include "dem/io/solvers/lines.hpp"

namespace grainpack {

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
