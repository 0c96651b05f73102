#include "dem/measure/loaded_contacts.hpp"

#include "dem/contact/facet_shares.hpp"
#include "dem/contact/laws.hpp"
#include "dem/contact/material_pair.hpp"
#include "dem/geometry/walls.hpp"
#include "dem/measure/local_bed.hpp"
#include "lm_optimizer/exec/host_loops.hpp"

namespace grainpack {
namespace {

MaterialPair pair_at(const Packing& packing, const Material& material, const TouchingPair& pair) {
  return pair_of(packing.material_of(pair.first, material),
                 packing.material_of(pair.second, material), packing.state);
}

double hertz_force(const MaterialPair& pair, Unit unit, double reduced_radius, double overlap,
                   bool at_wall) {
  return HertzLaw{pair.hertz_factor}.force(overlap, reduced_radius, at_wall) * unit.metres() *
         unit.metres();
}

/// Over the normal force. It is that of the listed traction with the nearest normal, unless that is
/// another wall's or another image's.
Vec3 traction_at(const Packing& packing, std::uint32_t first, std::uint32_t second, Vec3 normal,
                 double friction) {
  double nearest = 0.9999;
  Vec3 share;
  const std::uint64_t key = Traction{first, second}.grains();
  auto listed = std::ranges::lower_bound(packing.tractions, key, {}, &Traction::grains);
  for (; listed != packing.tractions.end() && listed->grains() == key; ++listed) {
    const double likeness = dot(normalized(widened(listed->normal)), normal);
    if (likeness < nearest) continue;
    nearest = likeness;
    share = widened(listed->share);
  }
  // A little inside the limit, so that no rounding takes it outside.
  return capped_in_plane(share, normal, (1 - 1e-9) * friction);
}

}  // namespace

double contact_force(const Packing& packing, const Material& material,
                     const TouchingPair& contact) {
  const double first = packing.grains[contact.first].radius;
  const double second = packing.grains[contact.second].radius;
  return hertz_force(pair_at(packing, material, contact), packing.unit,
                     first * second / (first + second), -contact.gap, false);
}

Vec3 tangential_force(const Packing& packing, const Material& material, const TouchingPair& pair) {
  // Adding zero takes the sign off a zero.
  return Vec3{} + contact_force(packing, material, pair) *
                      traction_at(packing, pair.first, pair.second, -1 * pair.normal(),
                                  pair_at(packing, material, pair).friction);
}

std::vector<Vec3> weights_of(const Packing& packing, const Material& material) {
  std::vector<Vec3> weights(packing.body_count());
  for (Index row = 0; row < packing.count() && traits(packing.state).settles; ++row) {
    const Index body = packing.body_place(row);
    const double volume = grain_volume(2 * packing.whole(body).radius * packing.unit.metres(), 3);
    weights[body] = -material.gravity * packing.density_of(row, material) * volume *
                    unit_vector(packing.container.up);
  }
  return weights;
}

std::vector<LoadedContact> loaded_contacts(const Packing& packing, const Material& material,
                                           int threads) {
  LM_EXPECT(!packing.part);
  return loaded_contacts(LocalBed(packing, 0, MeasureNeeds::loads), material, threads);
}

std::vector<LoadedContact> loaded_contacts(const LocalBed& bed, const Material& material,
                                           int threads) {
  const Packing& packing = bed.packing();
  std::vector<TouchingPair> pairs = list_contacts(bed, threads);
  std::vector<LoadedContact> found = lm::tabulate(threads, std::ssize(pairs), [&](Index k) {
    const TouchingPair& pair = pairs[k];
    const MaterialPair law = pair_at(packing, material, pair);
    return LoadedContact{pair.first,
                         pair.second,
                         false,
                         -1 * pair.normal(),
                         norm(pair.branch),
                         -pair.gap,
                         contact_force(packing, material, pair),
                         tangential_force(packing, material, pair),
                         law.friction,
                         law.stiffness_ratio};
  });
  pairs = std::vector<TouchingPair>();
  std::erase_if(found, [&](const LoadedContact& contact) {
    return contact.push == 0 || contact.second < packing.fixed_rows;
  });

  const auto host = lm::make_executor(lm::Backend::serial);
  const WallBuffers walls(*host, packing.vessel());
  for (auto i = static_cast<std::uint32_t>(packing.fixed_rows); i < bed.own_rows(); ++i) {
    const Grain& grain = packing.grains[i];
    const MaterialPair law = pair_with_wall(packing.material_of(i, material), packing.state);
    const auto add_wall = [&](double overlap, Vec3 normal, double share) {
      const double push = share * hertz_force(law, packing.unit, grain.radius, overlap, true);
      if (push == 0) return;
      found.push_back({i, i, true, normal, grain.radius - overlap, overlap, push,
                       push * traction_at(packing, i, i, normal, law.friction), law.friction,
                       law.stiffness_ratio});
    };
    walls.view().for_each_plain_wall(grain.position, grain.radius, [&](const WallContact& wall) {
      add_wall(grain.radius - wall.distance, wall.normal, 1);
    });
    const FacetShares<HertzLaw> facets(walls.view().mesh, grain.position, grain.radius);
    for (int k = 0; k < facets.count(); ++k)
      add_wall(facets.touch(k).overlap, facets.touch(k).normal, facets.share(k));
  }
  return found;
}

}  // namespace grainpack
