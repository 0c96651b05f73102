#include "dem/system/single_file.hpp"

#include <algorithm>
#include <numeric>

namespace grainpack {

void line_up(ParticleSystem& system, const Domain& box) {
  const int last = box.dim - 1;
  lm::Communicator& processes = system.processes();
  const auto host = lm::make_executor(lm::Backend::serial);
  const std::vector<Grain> grains = lm::to_host(system.exec(), system.contacts().grains);
  std::vector<std::uint32_t> own(grains.size());
  std::iota(own.begin(), own.end(), 0);
  if (system.halo() != nullptr) own = lm::to_host(system.exec(), system.halo()->own_rows());

  // Each process sorts an equal length of the box.
  std::vector<std::uint32_t> sorters(own.size());
  std::ranges::transform(own, sorters.begin(), [&](std::uint32_t row) {
    const double share = (grains[row].position[last] - box.low[last]) / box.extent()[last];
    return static_cast<std::uint32_t>(
        std::clamp(share * processes.size(), 0.0, processes.size() - 1.0));
  });
  lm::Transfer to_sorters(*host, processes, {*host, own}, {*host, sorters});
  std::vector<Grain> part(to_sorters.arrivals());
  to_sorters.send<Grain>({grains.data(), std::ssize(grains)}, {part.data(), std::ssize(part)});
  std::vector<std::size_t> order(part.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return part[i].position[last]; });

  double in_part = 0;
  for (const Grain& grain : part) in_part += 2 * grain.radius;
  const std::vector<double> by_part = processes.gather_all(in_part);
  const double diameters = std::reduce(by_part.begin(), by_part.end());
  const double before = std::reduce(by_part.begin(), by_part.begin() + processes.rank());
  std::vector<GrainStep> found(part.size());
  double below = box.low[last] + box.extent()[last] * before / diameters;
  for (const std::size_t i : order) {
    const double room = box.extent()[last] * 2 * part[i].radius / diameters;
    const Vec3 shift = (below + room / 2 - part[i].position[last]) * unit_vector(last);
    found[i] = {shift.x, shift.y, shift.z};
    below += room;
  }
  std::vector<GrainStep> steps(grains.size());
  to_sorters.answer<GrainStep>({found.data(), std::ssize(found)},
                               {steps.data(), std::ssize(steps)});
  system.jump(lm::Buffer<GrainStep>(system.exec(), steps).view());
}

}  // namespace grainpack
