#include "dem/flow/pore_point.hpp"

#include "dem/measure/body_contacts.hpp"
#include "dem/measure/interior.hpp"
#include "dem/measure/sorted_bed.hpp"
#include "dem/shape/convex_distance.hpp"

namespace grainpack {

std::optional<Vec3> roomy_pore(const Packing& packing) {
  // A vessel that fills a hundredth of its bounding box still has tens of these in its pores.
  constexpr int probes = 10'000;
  // Roberts's sequence. It is irrational, so no probe falls on a face of a mesher's cells.
  constexpr Vec3 stride{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  const Domain& box = packing.container.bounds;
  const Interior interior(filled_to(packing.container, std::nullopt));
  const SortedBed bed(bounding_spheres(packing), box, 1, 1);
  const double enough = std::ranges::max(packing.grains, {}, &Grain::radius).radius;
  std::optional<Vec3> best;
  double most = 0;
  for (int k = 1; k <= probes && most < enough; ++k) {
    Vec3 point;
    // The faces of a periodic cell bound the mesh too.
    double room = enough;
    for (int axis = 0; axis < 3; ++axis) {
      const double share = std::fmod(k * stride[axis], 1);
      point[axis] = box.low[axis] + share * box.extent()[axis];
      room = std::min(room, std::min(share, 1 - share) * box.extent()[axis]);
    }
    room = interior.depth(point, room);
    if (room <= most) continue;
    const double reach = room;
    bed.for_each_around(
        point, [&](double radius) { return radius + reach; },
        [&](Index j, Vec3 offset) {
          double gap = norm(offset) - bed[j].radius;
          if (packing.is_convex() && gap < room && room > most) {
            gap = approach_closely(convex_body(packing, bed.origin(j)), Facet{}, offset,
                                   normalized(offset), room)
                      .gap;
          }
          room = std::min(room, gap);
        });
    if (room <= most) continue;
    most = room;
    best = point;
  }
  return best;
}

}  // namespace grainpack
