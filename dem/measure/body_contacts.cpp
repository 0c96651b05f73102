#include "dem/measure/body_contacts.hpp"

#include "dem/contact/convex_walls.hpp"
#include "dem/measure/interior.hpp"
#include "dem/measure/local_bed.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

Approach approach_of(const Packing& packing, const TouchingPair& pair, double far) {
  return approach_closely(convex_body(packing, pair.second), convex_body(packing, pair.first),
                          pair.branch, pair.branch == Vec3{} ? unit_vector(0) : pair.normal(), far);
}

struct AtWalls {
  int contacts = 0;
  double least_gap = 0;
};

/// A convex body's face on a wall is one contact.
AtWalls meet_walls(const Packing& packing, const Walls& walls, Index row, double contact_gap) {
  const Grain& grain = packing.grains[row];
  const double far = 2 * contact_gap * grain.radius;
  AtWalls found;
  if (!packing.is_convex()) {
    walls.for_each_near(grain.position, grain.radius + far, [&](const WallContact& wall) {
      found = {found.contacts + 1, std::min(found.least_gap, wall.distance - grain.radius)};
    });
    return found;
  }
  const ConvexBody body = convex_body(packing, row);
  const WallTouches touches(walls, grain.position, body,
                            grain.radius * packing.shapes.front()->bounding_radius, {far, 0, 0});
  for (int k = 0; k < touches.count(); ++k) {
    bool is_new = true;
    for (int j = 0; j < k; ++j)
      is_new = is_new && dot(touches[j].normal, touches[k].normal) < 0.999;
    found = {found.contacts + (is_new ? 1 : 0), std::min(found.least_gap, touches[k].gap)};
  }
  return found;
}

using BodyPair = std::pair<std::uint32_t, std::uint32_t>;

/// The contacts of each body with the walls, and with bodies that are no rattlers.
std::vector<std::int32_t> count_contacts(std::vector<std::int32_t> counts,
                                         std::span<const BodyPair> pairs,
                                         const std::vector<std::uint8_t>& rattlers) {
  for (const auto& [first, second] : pairs) {
    counts[first] += 1 - rattlers[second];
    counts[second] += 1 - rattlers[first];
  }
  return counts;
}

}  // namespace

std::vector<Grain> bounding_spheres(const Packing& packing) {
  std::vector<Grain> spheres = packing.grains;
  if (!packing.is_convex()) return spheres;
  for (Grain& sphere : spheres) sphere.radius *= packing.shapes.front()->bounding_radius;
  return spheres;
}

double convex_gap(const Packing& packing, const TouchingPair& pair, double far) {
  return approach_of(packing, pair, std::max(far, 0.0)).gap;
}

double convex_wall_gap(const Packing& packing, const Walls& walls, Index row, double far) {
  const Grain& grain = packing.grains[row];
  const ConvexBody body = convex_body(packing, row);
  const WallTouches touches(walls, grain.position, body,
                            grain.radius * packing.shapes.front()->bounding_radius,
                            {std::max(far, 0.0), 0, 0});
  double least = far;
  for (int k = 0; k < touches.count(); ++k) least = std::min(least, touches[k].gap);
  return least;
}

void keep_touching_bodies(const Packing& convex, double contact_gap, int threads,
                          std::vector<TouchingPair>& pairs) {
  const auto far = [&](const TouchingPair& pair) {
    return contact_gap * (convex.grains[pair.first].radius + convex.grains[pair.second].radius);
  };
  lm::for_each_chunk(threads, std::ssize(pairs), [&](Index, Index first, Index last) {
    for (Index k = first; k < last; ++k) pairs[k].gap = convex_gap(convex, pairs[k], far(pairs[k]));
  });
  std::erase_if(pairs, [&](const TouchingPair& pair) { return pair.gap > far(pair); });
}

Vec3 contact_normal(const Packing& packing, const TouchingPair& pair) {
  return packing.is_convex() ? approach_of(packing, pair, INFINITY).normal : pair.normal();
}

std::vector<double> wall_overlaps(const Packing& packing, const Container& container) {
  const Interior interior(container);
  std::vector<double> overlaps(packing.count(), INFINITY);
  for (Index row = 0; row < packing.count(); ++row) {
    if (interior.depth(packing.grains[row].position, 0) >= 0)
      overlaps[row] = -meet_walls(packing, interior.walls(), row, 0).least_gap;
  }
  return overlaps;
}

void measure_body_contacts(LocalBed& bed, int threads, Statistics& statistics) {
  const Packing& packing = bed.packing();
  lm::Communicator& processes = bed.processes();
  const auto note_gap = [&](double gap, double radius) {
    statistics.max_overlap = std::max(statistics.max_overlap, -gap / (2 * radius));
  };
  std::vector<BodyPair> pairs;
  for (const TouchingPair& pair : list_contacts(bed, threads)) {
    note_gap(pair.gap,
             std::min(packing.grains[pair.first].radius, packing.grains[pair.second].radius));
    pairs.emplace_back(std::minmax(packing.body_of[pair.first], packing.body_of[pair.second]));
  }
  const auto host = lm::make_executor(lm::Backend::serial);
  const WallBuffers walls(*host, packing.vessel());
  std::vector<AtWalls> rows(bed.own_rows());
  lm::for_each_chunk(threads, bed.own_rows(), [&](Index, Index first, Index last) {
    for (Index i = first; i < last; ++i)
      rows[i] = meet_walls(packing, walls.view(), i, statistics.contact_gap);
  });
  std::vector<std::int32_t> at_walls(packing.body_count());
  for (Index i = 0; i < bed.own_rows(); ++i) {
    note_gap(rows[i].least_gap, packing.grains[i].radius);
    at_walls[packing.body_of[i]] += rows[i].contacts;
  }
  statistics.max_overlap = processes.max(statistics.max_overlap);

  std::vector<std::uint8_t> rattlers(at_walls.size());
  const std::vector<std::int32_t> all = count_contacts(at_walls, pairs, rattlers);
  std::vector<std::int32_t> held = all;
  const int least = packing.has_friction ? 2 : packing.container.dim() + 1;
  for (bool found = true; processes.any(std::exchange(found, false));
       held = count_contacts(at_walls, pairs, rattlers)) {
    for (Index b = 0; b < bed.own_bodies(); ++b) {
      if (held[b] < least && std::exchange(rattlers[b], 1) == 0) found = true;
    }
    bed.update_ghost_bodies(rattlers);
  }
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  const std::vector<std::int32_t> neighbors =
      count_contacts(std::vector<std::int32_t>(all.size()), pairs, rattlers);

  const auto mean = [&](const auto& values, const auto& counts) {
    double sum = 0;
    Index bodies = 0;
    for (Index b = 0; b < bed.own_bodies(); ++b) {
      if (!packing.is_measured(packing.bodies[b].position) || !counts(b)) continue;
      sum += values[b];
      ++bodies;
    }
    sum = processes.sum(sum);
    return sum / std::max<Index>(processes.sum(bodies), 1);
  };
  const auto any = [](std::size_t) { return true; };
  const auto is_held = [&](std::size_t b) { return rattlers[b] == 0; };
  statistics.mean_coordination = mean(all, any);
  statistics.mechanical_coordination = mean(all, [&](std::size_t b) { return all[b] >= 2; });
  statistics.coordination = mean(held, is_held);
  statistics.touching_bodies = mean(neighbors, is_held);
  statistics.rattler_fraction = mean(rattlers, any);
  for (const std::uint32_t body : packing.body_of) {
    statistics.contacts.push_back(all[body]);
    statistics.rattlers.push_back(rattlers[body]);
  }
}

}  // namespace grainpack
