#pragma once

#define R123_CUDA_DEVICE LM_HOST_DEVICE
#include "dem/model/walls.hpp"
#include "dem/neighbors/grain_grid.hpp"
#include "dem/packing/seed.hpp"

#include <Random123/philox.h>

namespace grainpack {

/// Gives grains uniformly random places in the container, outside the larger grains that are
/// already there. A small grain that began inside a large one would need hundreds of steps to
/// get out. Returns 1 for a grain that found no place.
struct PlaceGrains {
  /// After this many places inside larger grains, any will do.
  static constexpr int most_collisions = 64;
  /// A centre starts at least this many radii from walls and larger grains.
  static constexpr double depth = 0.4;

  View<const double> radii;
  Walls walls;
  double wall_clearance;
  Seed seed;
  std::uint32_t most_attempts;
  /// The first `first` grains are in place, and sorted into `grid`.
  Index first;
  GrainGrid grid;
  View<Grain> grains;
  View<std::uint32_t> origin;

  LM_HOST_DEVICE Index operator()(Index k) const {
    const Index i = first + k;
    const double radius = radii[i];
    origin[i] = static_cast<std::uint32_t>(i);
    int collisions = 0;
    for (std::uint32_t attempt = 0; attempt < most_attempts; ++attempt) {
      const Vec3 point = random_point(i, attempt, radius + wall_clearance);
      if (!clears_walls(point, radius + wall_clearance)) continue;
      if (first > 0 && collisions++ < most_collisions && inside_larger(point, radius)) continue;
      grains[i] = {point, radius};
      return 0;
    }
    return 1;
  }

 private:
  /// Grains lie looser along a wall than in the bulk. Starting them this near it gives both about
  /// their final density, so that nothing has to flow across the whole container.
  LM_HOST_DEVICE static double inset(double span, double room) {
    return room > 1.1 * span ? depth * span : std::min(span, room);
  }

  /// Depends on the seed, the grain and the attempt alone.
  LM_HOST_DEVICE Vec3 random_point(Index i, std::uint32_t attempt, double span) const {
    const auto random = r123::Philox4x32()(
        {{static_cast<std::uint32_t>(i), static_cast<std::uint32_t>(i >> 32), attempt, seed.start}},
        {{static_cast<std::uint32_t>(seed.value), static_cast<std::uint32_t>(seed.value >> 32)}});
    Vec3 point;
    for (int axis = 0; axis < 3; ++axis) {
      const double room = (walls.box.high[axis] - walls.box.low[axis]) / 2;
      const double half = walls.box.periodic[axis] ? room : room - inset(span, room);
      const double unit = (random.v[axis] + 0.5) * 0x1p-31 - 1;
      point[axis] = walls.box.low[axis] + room + half * unit;
    }
    return point;
  }

  LM_HOST_DEVICE bool clears_walls(Vec3 point, double span) const {
    // In a mesh, a grain that began in a slot too narrow for it might never get out.
    if (walls.has_mesh() &&
        !(walls.mesh.contains(point) && walls.mesh.distance(point, span) >= span))
      return false;
    bool clear = true;
    walls.for_each_near(point, span, [&](const WallContact& wall) {
      clear = clear && wall.distance >= 0.999 * inset(span, wall.room);
    });
    return clear;
  }

  LM_HOST_DEVICE bool inside_larger(Vec3 point, double radius) const {
    bool inside = false;
    const auto scan = [&](Index begin, Index end, Image image) {
      const Vec3 centre = point - image.shift(grid.domain.extent());
      for (Index j = begin; j < end; ++j) {
        const Vec3 apart = centre - grains[j].position;
        const double reach = grains[j].radius + depth * radius;
        inside = inside || dot(apart, apart) < reach * reach;
      }
    };
    for (int c = 0; c < grid.classes.size && !inside; ++c) {
      grid.for_each_run(c, point, grid.classes[c].largest_radius + depth * radius, scan);
    }
    return inside;
  }
};

}  // namespace grainpack
