// The volume of a solid, and its first and second moments about the origin. In 2D, of an area.
#pragma once

#include <span>

#include "dem/mesh/triangle.hpp"
#include "dem/model/grain.hpp"
#include "dem/model/rotation.hpp"

namespace grainpack {

struct Moments {
  double volume = 0;
  Vec3 first;
  Tensor second{};

  Vec3 centroid() const { return (1 / volume) * first; }
  /// About the centroid, and over the mass.
  Tensor inertia() const;
};

/// Of the union of spheres, or of discs. Spheres in a row along z and discs are exact to rounding,
/// and others to about 1e-6.
Moments moments_of_union(std::span<const Grain> spheres, int dim);

/// Of what a closed surface encloses, with its fronts outward.
Moments moments_of_surface(std::span<const Triangle> surface);

}  // namespace grainpack
