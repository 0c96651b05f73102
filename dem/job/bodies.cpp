#include "dem/job/bodies.hpp"

#include <numeric>

namespace grainpack {

void set_rows(Packing& packing) {
  packing.grains.clear();
  packing.ids.clear();
  packing.body_of.clear();
  const Domain& bounds = packing.container.bounds;
  for (std::uint32_t place = 0; place < packing.bodies.size(); ++place) {
    const Body& body = packing.bodies[place];
    const GrainShape& shape = packing.shape_of(body);
    if (!shape.is_clump()) {
      packing.grains.push_back(body);
      packing.ids.push_back(body.id);
    }
    for (const auto& [centre, radius] : shape.spheres) {
      packing.grains.push_back(
          {bounds.wrap(body.position + rotate(body.orientation, body.radius * centre)),
           body.radius * radius});
      packing.ids.push_back((packing.part ? packing.part->first_row : 0) + packing.grains.size());
    }
    packing.body_of.resize(packing.grains.size(), place);
  }
}

std::vector<Grain> equivalent_spheres(const Packing& packing) {
  if (packing.bodies.empty()) return packing.grains;
  return {packing.bodies.begin(), packing.bodies.end()};
}

double solid_volume(const Packing& packing) {
  double sum = 0;
  for (Index b = 0; b < packing.body_count(); ++b)
    sum += grain_volume(2 * packing.whole(b).radius, packing.container.dim());
  return packing.processes().sum(sum);
}

Vec3 arm_of(const Packing& packing, Index row) {
  if (!packing.has_clumps()) return {};
  return packing.container.bounds.nearest_image(packing.grains[row].position -
                                                packing.bodies[packing.body_of[row]].position);
}

std::vector<std::uint32_t> rows_by_body(const Packing& packing) {
  std::vector<std::uint32_t> rows(packing.grains.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (!packing.has_clumps()) return rows;
  std::ranges::sort(rows, {}, [&](std::uint32_t row) {
    return std::pair(packing.body_place(row), packing.ids[row]);
  });
  return rows;
}

double reach_along(const Packing& packing, Index row, Vec3 direction) {
  if (!packing.is_convex()) return packing.grains[row].radius;
  const Body& body = packing.bodies[row];
  const Vec3 local = rotate(inverse(body.orientation), direction);
  return body.radius * dot(packing.shape_of(body).farthest(local), local);
}

double mass_of(const Packing& packing, const Body& body, double density) {
  return density * grain_volume(2 * body.radius * packing.unit.metres(), 3);
}

Tensor inertia_of(const Packing& packing, const Body& body, double density) {
  const GrainShape& shape = packing.shape_of(body);
  const double radius = body.radius * packing.unit.metres();
  const Tensor axes = axes_of(body.orientation * shape.principal);
  Tensor inertia{};
  for (int k = 0; k < 3; ++k)
    add_outer(inertia, mass_of(packing, body, density) * radius * radius * shape.gyration[k],
              axes[k]);
  return inertia;
}

}  // namespace grainpack
