// The kernels that put a body, turned at random, inside each of a system's spheres.
#pragma once

#include <numbers>

#include "dem/system/random_start.hpp"
#include "dem/system/shapes/clump_view.hpp"

namespace grainpack {

/// Uniform over all rotations (Shoemake, 1992), or in 2D over those about z.
LM_HOST_DEVICE inline Quaternion random_orientation(Seed seed, std::uint64_t tag, int dim) {
  const auto [u, v, w] = random_in_cube(seed, tag, RandomPlaces::most_attempts);
  const double along = dim == 3 ? std::sqrt((1 + u) / 2) : 1;
  const double across = dim == 3 ? std::sqrt((1 - u) / 2) : 0;
  const double pi = std::numbers::pi;
  return {along * std::cos(pi * v),
          {across * std::cos(pi * w), across * std::sin(pi * w), along * std::sin(pi * v)}};
}

struct MakeClumps {
  ClumpView clumps;
  Seed seed;
  int dim;
  View<const Grain> bounding;
  /// These two as the bounding spheres have them.
  Tags tags;
  View<const double> equivalent_radii;
  /// Empty if all have as many spheres.
  View<const std::uint32_t> first_rows;
  View<Pose> poses;
  View<lm::Member> members;
  View<Grain> grains;
  View<std::uint32_t> ids;
  /// Of the first ranks.
  View<const Quaternion> given;

  LM_HOST_DEVICE void operator()(Index clump) const {
    const std::uint32_t rank = tags.ids[clump];
    const Pose pose{bounding[clump].position, equivalent_radii[rank],
                    rank < given.size ? given[rank] : random_orientation(seed, tags[clump], dim)};
    poses[clump] = pose;
    const View<const Grain> spheres = clumps.spheres_of(clump);
    for (Index k = 0; k < spheres.size; ++k) {
      const Index id = clump * clumps.ids_each + k;
      const Index row = first_rows.size > 0 ? first_rows[clump] + k : id;
      members[id].block = static_cast<std::uint32_t>(row);
      ids[row] = static_cast<std::uint32_t>(id);
      grains[row] = clumps.sphere_at(pose, spheres[k], {}, {}, members[id]);
    }
  }
};

struct MakeConvexBodies {
  Seed seed;
  double size;
  double bounding_radius;
  double padding;
  View<const std::uint32_t> ids;
  View<const double> equivalent_radii;
  View<Grain> grains;
  View<Quaternion> orientations;
  /// Of the first ids.
  View<const Quaternion> given;

  LM_HOST_DEVICE void operator()(Index i) const {
    grains[i].radius = size * (bounding_radius * equivalent_radii[ids[i]] + padding);
    orientations[i] = ids[i] < given.size ? given[ids[i]] : random_orientation(seed, ids[i], 3);
  }
};

}  // namespace grainpack
