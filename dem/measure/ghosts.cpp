// A halo as thick as the largest sphere could hold all the fines of a bed. So a sphere goes only as
// far as it could touch one of its own size, and the finer ones that it finds there come back.
#include "dem/measure/ghosts.hpp"

#include "dem/geometry/periodic_images.hpp"

namespace grainpack {
namespace {

/// Another process's sphere, or a periodic image of it.
struct Visitor {
  Grain sphere;
  int owner;
};

Box box_round(Vec3 centre, double reach) {
  return {centre - Vec3{reach, reach, reach}, centre + Vec3{reach, reach, reach}};
}

/// Those that are larger than `least_radius`.
std::vector<Visitor> exchange_visitors(std::span<const Grain> spheres, lm::Transfer transfer,
                                       double least_radius, const Domain& cell) {
  std::vector<Grain> arrived(transfer.arrivals());
  transfer.send<Grain>({spheres.data(), std::ssize(spheres)},
                       {arrived.data(), transfer.arrivals()});
  const std::vector<int> owners = senders_of(transfer);
  std::vector<Visitor> visitors;
  for (std::size_t k = 0; k < arrived.size(); ++k) {
    const Grain& sphere = arrived[k];
    if (sphere.radius <= least_radius) continue;
    for_each_image(box_round(sphere.position, 2 * sphere.radius), cell, [&](Vec3 shift) {
      visitors.push_back({{sphere.position + shift, sphere.radius}, owners[k]});
    });
  }
  return visitors;
}

}  // namespace

std::vector<int> senders_of(const lm::Transfer& transfer) {
  std::vector<int> senders;
  for (const auto& [process, count] : transfer.senders())
    senders.insert(senders.end(), count, process);
  return senders;
}

Shipment find_ghosts(std::span<const Grain> spheres, const Subdomains& regions, lm::Executor& host,
                     lm::Communicator& processes) {
  Shipment ghosts;
  double least_radius = infinity;
  for (Index i = 0; i < std::ssize(spheres); ++i) {
    const Grain& own = spheres[i];
    least_radius = std::min(least_radius, own.radius);
    if (regions.is_interior(own.position, 2 * own.radius)) continue;
    regions.for_each_near(own.position, 2 * own.radius, [&](int process) {
      if (process != regions.rank) ghosts.add(i, process);
    });
  }

  const std::vector<Visitor> visitors =
      exchange_visitors(spheres, ghosts.transfer(host, processes), least_radius, regions.cell);
  std::vector<Box> boxes;
  double most_radius = 0;
  for (const auto& [sphere, owner] : visitors) {
    boxes.push_back(box_round(sphere.position, sphere.radius));
    most_radius = std::max(most_radius, sphere.radius);
  }
  const BoxTree tree = build_tree(boxes);
  std::vector<int> served;
  for (Index i = 0; i < std::ssize(spheres); ++i) {
    const Grain& own = spheres[i];
    if (own.radius >= most_radius || regions.is_interior(own.position, own.radius + most_radius))
      continue;
    served.clear();
    regions.for_each_near(own.position, 2 * own.radius,
                          [&](int process) { served.push_back(process); });
    const auto meet = [&](int place) {
      const auto& [other, owner] = visitors[tree.order[place]];
      if (std::ranges::count(served, owner) > 0 ||
          norm(own.position - other.position) > own.radius + other.radius)
        return;
      served.push_back(owner);
      ghosts.add(i, owner);
    };
    walk_near(view_of(tree.nodes), {own.position, own.position}, own.radius * own.radius, meet);
  }
  return ghosts;
}

}  // namespace grainpack
