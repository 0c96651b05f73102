#include "dem/measure/mechanics.hpp"

#include <numeric>
#include <tuple>

#include "dem/contact/friction.hpp"
#include "dem/job/bodies.hpp"
#include "dem/measure/body_contacts.hpp"
#include "dem/measure/loaded_contacts.hpp"
#include "dem/measure/local_bed.hpp"
#include "dem/measure/sorted_bed.hpp"

namespace grainpack {

Mechanics measure_mechanics(const Packing& given, const Material& material, int threads) {
  // A contact within this share of Coulomb's limit counts as sliding.
  constexpr double sliding_share = 0.99;
  const LocalBed bed(given, 0, MeasureNeeds::loads);
  const Packing& packing = bed.packing();
  lm::Communicator& processes = bed.processes();
  const Container& container = packing.container;
  const double metres = packing.unit.metres();
  // The stress is that of the grains that can move, in the room that the fixed ones leave.
  std::vector<bool> is_fixed(packing.body_count());
  FixedGrains fixed;
  for (Index row = 0; row < packing.fixed_rows; ++row) {
    if (!is_fixed[packing.body_place(row)])
      fixed.bodies.push_back(packing.whole(packing.body_place(row)));
    is_fixed[packing.body_place(row)] = true;
  }
  Container room = container;
  if (packing.fixed_rows > 0) room.fixed = std::make_shared<const FixedGrains>(std::move(fixed));
  const double volume = room.volume() * std::pow(metres, container.dim());
  Mechanics mechanics;
  Index contacts = 0;
  Index frictional = 0;
  Index sliding = 0;
  std::vector<Vec3> net = weights_of(packing, material);
  // Each over its grain's radius.
  std::vector<Vec3> torques(packing.has_friction || packing.has_clumps() ? net.size() : 0);
  const auto push_on = [&](std::uint32_t i, const LoadedContact& contact, double sense) {
    const Index body = packing.body_place(i);
    net[body] = net[body] + sense * contact.force();
    if (torques.empty()) return;
    const Vec3 arm = arm_of(packing, i) -
                     sense * lever_arm(packing.grains[i].radius, contact.overlap) * contact.normal;
    torques[body] =
        torques[body] + sense / packing.whole(body).radius * cross(arm, contact.force());
  };
  for (const LoadedContact& contact : loaded_contacts(bed, material, threads)) {
    push_on(contact.first, contact, 1);
    if (!contact.at_wall) push_on(contact.second, contact, -1);
    if (!bed.counts_contact(contact.first, contact.second)) continue;
    Vec3 branch = contact.length * contact.normal;
    if (!packing.is_measured(packing.grains[contact.first].position -
                             (contact.at_wall ? 0 : 0.5) * branch))
      continue;
    branch = branch - arm_of(packing, contact.first) +
             (contact.at_wall ? Vec3{} : arm_of(packing, contact.second));
    if (contact.first < packing.fixed_rows) {
      branch = branch + arm_of(packing, contact.first) -
               packing.grains[contact.first].radius * contact.normal;
    }
    ++contacts;
    mechanics.mean_contact_force += contact.push;
    for (int row = 0; row < 3; ++row)
      mechanics.stress[row] =
          mechanics.stress[row] + contact.force()[row] * metres / volume * branch;
    if (!packing.has_friction || contact.friction == 0) continue;
    ++frictional;
    sliding += norm(contact.tangential) >= sliding_share * contact.friction * contact.push ? 1 : 0;
  }
  for (Index* count : {&contacts, &frictional, &sliding}) *count = processes.sum(*count);
  if (contacts == 0) return mechanics;
  processes.join_each(std::span<Vec3>(mechanics.stress), std::plus());

  double net_forces = 0;
  double net_torques = 0;
  Index grains = 0;
  for (Index i = 0; i < bed.own_bodies(); ++i) {
    if (is_fixed[i] || !packing.is_measured(packing.whole(i).position)) continue;
    net_forces += norm(net[i]);
    net_torques += torques.empty() ? 0 : norm(torques[i]);
    ++grains;
  }
  for (double* sum : {&mechanics.mean_contact_force, &net_forces, &net_torques})
    *sum = processes.sum(*sum);
  grains = processes.sum(grains);
  mechanics.mean_contact_force /= contacts;
  mechanics.unbalanced_force_ratio =
      net_forces / std::max<Index>(grains, 1) / mechanics.mean_contact_force;
  mechanics.unbalanced_torque_ratio =
      net_torques / std::max<Index>(grains, 1) / mechanics.mean_contact_force;
  mechanics.sliding_fraction = 1.0 * sliding / std::max<Index>(frictional, 1);
  for (int axis = 0; axis < container.dim(); ++axis) {
    mechanics.mean_stress += mechanics.stress[axis][axis] / container.dim();
  }
  return mechanics;
}

std::vector<TouchingPair> list_contacts(const Packing& packing, double contact_gap, int threads) {
  LM_EXPECT(!packing.part);
  return list_contacts(LocalBed(packing, contact_gap, MeasureNeeds::geometry), threads);
}

std::vector<TouchingPair> list_contacts(const LocalBed& local, int threads) {
  const Packing& packing = local.packing();
  const double contact_gap = local.contact_gap();
  const std::vector<Grain> bounding =
      packing.is_convex() ? bounding_spheres(packing) : std::vector<Grain>();
  SortedBed bed(packing.is_convex() ? bounding : local.searched_grains(), local.searched_domain(),
                1 + contact_gap, threads);
  const PairList pairs =
      bed.find_pairs(packing.has_clumps() ? packing.body_of : std::span<const std::uint32_t>());
  // Calls `visit(neighbor)` with the pairs of sorted grain i in which it is the first.
  const auto for_each_led = [&](Index i, const auto& visit) {
    const Index own = bed.origin(i);
    if (own >= local.own_rows()) return;
    for (Index k = 0; k < pairs.earlier.size(i); ++k) {
      if (const Neighbor other = pairs.earlier.at(i, k); bed.origin(other.grain()) > own)
        visit(other);
    }
    for (Index k = 0; k < pairs.later.size(i); ++k) {
      if (const Neighbor other = pairs.later.at(i, k); bed.origin(other.grain()) >= own)
        visit(other);
    }
  };
  auto start = lm::long_vector<std::uint32_t>(threads, bed.count() + 1);
  lm::for_each_on_host(threads, bed.count(), [&](Index i) {
    std::uint32_t led = 0;
    for_each_led(i, [&](Neighbor) { ++led; });
    start[bed.origin(i) + 1] = led;
  });
  std::partial_sum(start.begin(), start.end(), start.begin());

  auto contacts = lm::long_vector<TouchingPair>(threads, start.back());
  lm::for_each_on_host(threads, bed.count(), [&](Index i) {
    const auto row = contacts.begin() + start[bed.origin(i)];
    auto end = row;
    for_each_led(i, [&](Neighbor neighbor) {
      const Index j = neighbor.grain();
      const Vec3 branch = pairs.separation(bed[j], bed[i], neighbor.image().opposite());
      *end++ = {static_cast<std::uint32_t>(bed.origin(i)),
                static_cast<std::uint32_t>(bed.origin(j)), branch,
                norm(branch) - (bed[i].radius + bed[j].radius)};
    });
    std::sort(row, end, [](const TouchingPair& a, const TouchingPair& b) {
      return std::tie(a.second, a.branch.x, a.branch.y, a.branch.z) <
             std::tie(b.second, b.branch.x, b.branch.y, b.branch.z);
    });
  });
  if (packing.is_convex()) keep_touching_bodies(packing, contact_gap, bed.threads(), contacts);
  return contacts;
}

}  // namespace grainpack
