// The regions into which a capped surface divides space.
#pragma once

#include <optional>
#include <vector>

#include "dem/mesh/fragments.hpp"
#include "dem/mesh/ray.hpp"

namespace grainpack {

/// An enclosed space: a chamber, the material of a wall, or an obstacle.
struct Region {
  /// The sides of fragments that face it, in rising order. A cap with both sides here is open.
  std::vector<int> sides;
  double volume = 0;
  double area = 0;
  /// The part of the area that is caps.
  double capped_area = 0;

  /// The mean length of a straight line across it (Cauchy's formula).
  double width() const { return 4 * volume / area; }
};

class Regions {
 public:
  static constexpr int outside = -1;

  explicit Regions(const Surface& surface);

  const Fragments& fragments() const { return fragments_; }
  /// The widest first.
  const std::vector<Region>& all() const { return regions_; }
  /// The place in `all()` of the region that a side faces, or `outside`.
  int region_of(int side) const { return region_of_[side]; }

  /// As `region_of`, for a point. Empty if it lies on a wall.
  std::optional<int> region_at(Vec3 point) const;
  /// A point well within a region.
  Vec3 point_in(const Region& region) const;
  /// An estimate of the volume that lies between walls, but in no region: an open hollow.
  double unsealed_volume() const;

 private:
  Fragments fragments_;
  std::vector<Region> regions_;
  std::vector<int> region_of_;
};

}  // namespace grainpack
