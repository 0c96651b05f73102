#pragma once

#include <vector>

#include "dem/geometry/container.hpp"

namespace grainpack {

struct Segment {
  Vec3 from;
  Vec3 to;
};

/// The lines that a drawing of the container needs: its creases, and its silhouette when it is
/// seen from the direction `toward`.
std::vector<Segment> outline(const Container& container, Vec3 toward);

}  // namespace grainpack
