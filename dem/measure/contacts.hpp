#pragma once

#include "dem/job/packing.hpp"

namespace grainpack {

/// Two grains that touch. In a narrow periodic box they can do so twice, or be the same grain.
struct TouchingPair {
  /// Places in the packing; `first` is never the later one.
  std::uint32_t first;
  std::uint32_t second;
  /// From the first centre to the second, or to its image across a periodic face.
  Vec3 branch;
  /// Between the surfaces. Negative for an overlap.
  double gap;

  /// Zero if the centres coincide.
  Vec3 normal() const {
    const double length = norm(branch);
    return length > 0 ? Vec3{branch.x / length, branch.y / length, branch.z / length} : Vec3{};
  }
};

/// The pairs whose gap is at most `contact_gap` of their mean diameter, in rising order.
std::vector<TouchingPair> list_contacts(const Packing& packing, double contact_gap,
                                        int threads = 0);

}  // namespace grainpack
