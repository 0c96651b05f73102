#pragma once

#include "dem/system/shapes/clump_view.hpp"

namespace grainpack {

/// The volume of the bodies below a level. A clump counts as its sphere of equal volume.
struct SolidsBelow {
  View<const Grain> grains;
  ClumpView clumps;
  Domain cell;
  int up;
  double level;

  LM_HOST_DEVICE double operator()(Index body) const {
    const Grain grain = clumps.poses.size == 0 ? grains[body]
                                               : Grain{clumps.poses[body].centre,
                                                       clumps.size * clumps.poses[body].radius};
    const auto share_below = [&](double height) {
      const double depth = height - cell.wrap(grain.position)[up] + grain.radius;
      return round_share_below(std::clamp(depth / (2 * grain.radius), 0.0, 1.0), cell.dim);
    };
    double share = share_below(level);
    if (cell.periodic[up] && level < cell.high[up])
      share += 1 - share_below(cell.high[up]) - share_below(cell.low[up]);
    return share * grain_volume(2 * grain.radius, cell.dim);
  }
};

/// Moves the bodies at a level up or down, and those within a reach of it by less and less.
struct ShiftLevel {
  View<Grain> grains;
  View<Pose> poses;
  Walls walls;
  LevelShift shift;

  LM_HOST_DEVICE void operator()(Index body) const {
    Vec3& centre = poses.size > 0 ? poses[body].centre : grains[body].position;
    double off = centre[shift.up] - shift.level;
    if (const double period = walls.box.extent()[shift.up]; walls.box.periodic[shift.up])
      off -= period * std::round(off / period);
    const double way =
        shift.way * std::max(1 - std::abs(off) / (off < 0 ? shift.below : shift.above), 0.0);
    if (way != 0)
      centre[shift.up] +=
          std::copysign(walls.safe_step(walls.box.wrap(centre), std::abs(way)), way);
  }
};

}  // namespace grainpack
