#pragma once

#include <memory>

#include "dem/geometry/walls.hpp"

namespace grainpack {

/// The filled part of a container, for questions about points on the host.
class Interior {
 public:
  explicit Interior(const Container& container)
      : exec_(lm::make_executor(lm::Backend::serial)), buffers_(*exec_, container) {}

  const Walls& walls() const { return buffers_.view(); }

  /// From a point to the nearest wall or the fill height, but at most `reach`. Negative outside.
  double depth(Vec3 point, double reach) const {
    double nearest = reach;
    walls().for_each_plain_wall(
        point, reach, [&](const WallContact& wall) { nearest = std::min(nearest, wall.distance); });
    if (!walls().has_mesh() || nearest < 0) return nearest;
    return walls().meshes_hold(point) ? walls().mesh.distance(point, nearest) : -1;
  }

 private:
  std::unique_ptr<lm::Executor> exec_;
  WallBuffers buffers_;
};

}  // namespace grainpack
