#include "dem/system/single_file.hpp"

#include <numeric>

namespace grainpack {

void line_up(ParticleSystem& system, const Domain& box) {
  const int last = box.dim - 1;
  const std::vector<Grain> grains = lm::to_host(system.exec(), system.contacts().grains);
  std::vector<std::size_t> order(grains.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return grains[i].position[last]; });
  double diameters = 0;
  for (const Grain& grain : grains) diameters += 2 * grain.radius;

  std::vector<GrainStep> steps(grains.size());
  double below = box.low[last];
  for (const std::size_t i : order) {
    const double room = box.extent()[last] * 2 * grains[i].radius / diameters;
    const Vec3 shift = (below + room / 2 - grains[i].position[last]) * unit_vector(last);
    steps[i] = {shift.x, shift.y, shift.z};
    below += room;
  }
  system.jump(lm::Buffer<GrainStep>(system.exec(), steps).view());
}

}  // namespace grainpack
