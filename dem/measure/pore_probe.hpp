#pragma once

#include "dem/job/packing.hpp"
#include "dem/measure/interior.hpp"
#include "dem/measure/sorted_bed.hpp"

namespace grainpack {

/// Some probe points, and how many of them fell into a pore.
struct Probed {
  /// With fewer, a porosity would be mostly noise.
  static constexpr Index least_points = 100;

  Index points = 0;
  Index voids = 0;

  void operator+=(const Probed& more) {
    points += more.points;
    voids += more.voids;
  }
  double porosity() const { return static_cast<double>(voids) / points; }
};

/// Tells pores from grains of any shape, point by point. So it counts an overlap once.
class PoreProbe {
 public:
  /// `bed` has the bounding spheres of the packing's rows. Both must outlast the probe.
  PoreProbe(const SortedBed& bed, const Packing& packing)
      : bed_(bed),
        packing_(packing),
        interior_(packing.is_cut ? packing.vessel() : packing.container) {}

  const Container& container() const { return packing_.container; }
  int threads() const { return bed_.threads(); }

  /// As Interior's. A fill height that cuts through the bed is no wall.
  double depth(Vec3 point, double reach) const { return interior_.depth(point, reach); }
  /// Of a point in the container.
  Probed at(Vec3 point) const;

 private:
  const SortedBed& bed_;
  const Packing& packing_;
  Interior interior_;
};

}  // namespace grainpack
