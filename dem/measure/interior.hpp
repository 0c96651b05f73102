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
    Walls plain = buffers_.view();
    const CavityView mesh = std::exchange(plain.mesh, {});
    double nearest = reach;
    plain.for_each_near(
        point, reach, [&](const WallContact& wall) { nearest = std::min(nearest, wall.distance); });
    if (mesh.walls.size == 0 || nearest < 0) return nearest;
    return mesh.contains(point) ? mesh.distance(point, nearest) : -1;
  }

 private:
  std::unique_ptr<lm::Executor> exec_;
  WallBuffers buffers_;
};

}  // namespace grainpack
