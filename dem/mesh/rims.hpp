// The loops of a surface that may be the rims of openings.
#pragma once

#include <utility>
#include <vector>

#include "dem/mesh/polygon.hpp"
#include "dem/mesh/surface.hpp"

namespace grainpack {

/// The vertices at the ends of an edge, and those around a loop.
using Link = std::pair<int, int>;
using Loop = std::vector<int>;

/// Strings edges together into loops that pass no vertex twice. A chain whose ends do not meet
/// counts as a loop too.
std::vector<Loop> trace_loops(const std::vector<Link>& edges);

Polygon corners_of(const Surface& surface, const Loop& loop);

/// The same for two loops, wherever they start and whichever way they run.
Loop sorted(Loop loop);

struct Rim {
  enum Kind {
    /// Flat, or an open edge that meets no other.
    plain,
    /// A bent outline of a smooth patch, which may be no more than a fold in a wall.
    crease,
    /// A bent loop of open edges that meets others, so that it may have taken a wrong turn.
    branching,
  };

  Polygon corners;
  Kind kind = plain;
};

/// The loops of open edges, and the outlines of the smooth patches that have several: the end face
/// of a tube, or a wall with a hole.
std::vector<Rim> find_rims(const Surface& surface);

}  // namespace grainpack
