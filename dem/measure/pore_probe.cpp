#include "dem/measure/pore_probe.hpp"

#include "dem/shape/convex_sight.hpp"

namespace grainpack {

Probed PoreProbe::at(Vec3 point) const {
  const bool is_convex = packing_.is_convex();
  bool covered = false;
  bed_.for_each_around(
      point, [](double radius) { return radius; },
      [&](Index j, Vec3 offset) {
        bool inside = dot(offset, offset) < bed_[j].radius * bed_[j].radius;
        if (is_convex && inside && !covered) {
          const Body& body = packing_.bodies[bed_.origin(j)];
          inside = is_inside(packing_.shape_of(body),
                             rotate(inverse(body.orientation), (-1 / body.radius) * offset));
        }
        covered |= inside;
      });
  return {1, covered ? 0 : 1};
}

}  // namespace grainpack
