#include "dem/measure/mechanics.hpp"

#include "dem/contact/facet_shares.hpp"
#include "dem/contact/laws.hpp"
#include "dem/geometry/walls.hpp"
#include "dem/measure/sorted_bed.hpp"

namespace grainpack {
namespace {

double hertz_force(const Material& material, Unit unit, double reduced_radius, double overlap,
                   bool at_wall) {
  return HertzLaw{hertz_factor(material)}.force(overlap, reduced_radius, at_wall) * unit.metres() *
         unit.metres();
}

}  // namespace

double contact_force(const Packing& packing, const Material& material,
                     const TouchingPair& contact) {
  const double first = packing.grains[contact.first].radius;
  const double second = packing.grains[contact.second].radius;
  return hertz_force(material, packing.unit, first * second / (first + second), -contact.gap,
                     false);
}

Mechanics measure_mechanics(const Packing& packing, const Material& material, int threads) {
  const Container& container = packing.container;
  const double metres = packing.unit.metres();
  const double volume = container.volume() * std::pow(metres, container.dim());
  Mechanics mechanics;
  Index contacts = 0;
  const auto add = [&](double force, Vec3 normal, double length, Vec3 middle) {
    if (force == 0 || !packing.is_measured(middle)) return;
    ++contacts;
    mechanics.mean_contact_force += force;
    for (int row = 0; row < 3; ++row) {
      mechanics.stress[row] =
          mechanics.stress[row] + force * length * metres / volume * normal[row] * normal;
    }
  };

  std::vector<Vec3> net(packing.grains.size());
  for (const TouchingPair& contact : list_contacts(packing, 0, threads)) {
    const double force = contact_force(packing, material, contact);
    net[contact.first] = net[contact.first] - force * contact.normal();
    net[contact.second] = net[contact.second] + force * contact.normal();
    add(force, contact.normal(), norm(contact.branch),
        packing.grains[contact.first].position + 0.5 * contact.branch);
  }

  const auto host = lm::make_executor(lm::Backend::serial);
  const WallBuffers walls(*host, packing.vessel());
  const double gravity = traits(packing.state).settles ? material.gravity : 0;
  double net_forces = 0;
  Index grains = 0;
  for (std::size_t i = 0; i < net.size(); ++i) {
    const Grain& grain = packing.grains[i];
    const auto add_wall = [&](double overlap, Vec3 normal, double share) {
      const double force = share * hertz_force(material, packing.unit, grain.radius, overlap, true);
      net[i] = net[i] + force * normal;
      add(force, normal, grain.radius - overlap, grain.position);
    };
    walls.view().for_each_plain_wall(grain.position, grain.radius, [&](const WallContact& wall) {
      add_wall(grain.radius - wall.distance, wall.normal, 1);
    });
    const FacetShares<HertzLaw> facets(walls.view().mesh, grain.position, grain.radius);
    for (int k = 0; k < facets.count(); ++k)
      add_wall(facets.touch(k).overlap, facets.touch(k).normal, facets.share(k));
    net[i][container.up] -= gravity * packing.density_of(static_cast<Index>(i), material) *
                            grain_volume(2 * grain.radius * metres, 3);
    if (!packing.is_measured(grain.position)) continue;
    net_forces += norm(net[i]);
    ++grains;
  }

  if (contacts == 0) return mechanics;
  mechanics.mean_contact_force /= contacts;
  mechanics.unbalanced_force_ratio = net_forces / grains / mechanics.mean_contact_force;
  for (int axis = 0; axis < container.dim(); ++axis) {
    mechanics.mean_stress += mechanics.stress[axis][axis] / container.dim();
  }
  return mechanics;
}

std::vector<TouchingPair> list_contacts(const Packing& packing, double contact_gap, int threads) {
  SortedBed bed(packing.grains, packing.container.bounds, 1 + contact_gap, threads);
  const PairList pairs = bed.find_pairs();
  std::vector<TouchingPair> contacts;
  contacts.reserve(pairs.earlier.entries.size);
  for (Index i = 0; i < bed.count(); ++i) {
    for (Index k = 0; k < pairs.earlier.size(i); ++k) {
      const Neighbor neighbor = pairs.earlier.at(i, k);
      const Index j = neighbor.grain();
      const Vec3 branch = pairs.separation(bed[i], bed[j], neighbor.image());
      const double gap = norm(branch) - (bed[i].radius + bed[j].radius);
      const auto own = static_cast<std::uint32_t>(bed.origin(i));
      const auto other = static_cast<std::uint32_t>(bed.origin(j));
      contacts.push_back(other <= own ? TouchingPair{other, own, branch, gap}
                                      : TouchingPair{own, other, Vec3{} - branch, gap});
    }
  }
  std::ranges::stable_sort(contacts, {}, [](const TouchingPair& contact) {
    return std::uint64_t{contact.first} << 32 | contact.second;
  });
  return contacts;
}

}  // namespace grainpack
