// The surface of a clump.
#pragma once

#include <span>

#include "dem/flow/shell.hpp"
#include "dem/model/grain.hpp"

namespace grainpack {

class SphereUnion {
 public:
  explicit SphereUnion(std::span<const Grain> spheres);

  struct Nearest {
    /// To the sphere's surface, and negative inside it.
    double distance;
    const Grain* sphere;
  };
  Nearest nearest(Vec3 point) const;

  /// With its vertices on the union's surface. It is found on a grid of this `step`, which bevels
  /// the creases between the spheres, and then thinned while no facet sags by more than `sag` of
  /// its sphere's radius.
  Shell shell(double step, double sag) const;

 private:
  BoxTree tree_;
  std::vector<Grain> spheres_;
};

}  // namespace grainpack
