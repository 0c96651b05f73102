#include "dem/minimize/shapes/clump_solver.hpp"

namespace grainpack {
namespace {

ClumpMeasures measures_of(const GrainShape& clump, bool has_friction) {
  // A clump that is nearly one sphere would otherwise spin without end.
  constexpr double least_lever = 0.05;
  double lever = has_friction ? clump.bounding_radius : least_lever;
  for (const Grain& sphere : clump.spheres) lever = std::max(lever, norm(sphere.position));
  return {clump.typical_radius, lever};
}

}  // namespace

ClumpWeights weights_of(ParticleSystem& system, const Loading& loading) {
  return {loading, system.contacts().weight_per_radius * load_factor(system.shape()),
          system.clump_table().loose.view(), system.contacts().batches};
}

ClumpSolver::ClumpSolver(ParticleSystem& system, bool has_friction)
    : GroupStep(system.exec(), system.body_count()), system_(system), measures_(system.exec()) {
  std::vector<ClumpMeasures> measures;
  for (const SharedShape& clump : system.clump_table().templates)
    measures.push_back(measures_of(*clump, has_friction));
  measures_.assign(measures);
  system.clump_table().clumps.attach("momentum", momentum());
}

ClumpSolver::~ClumpSolver() { system_.clump_table().clumps.detach("momentum"); }

FrictionBalance with_clump_sums(ParticleSystem& system, FrictionBalance of_spheres,
                                const Loading& loading, int up,
                                std::optional<View<SphereLoad>> loads) {
  lm::Halo* halo = system.body_halo();
  of_spheres += lm::sum_over(system.exec(), halo, system.body_count(),
                             SumClumps{system.clumps(!loads), weights_of(system, loading),
                                       system.walls().box, up, loads.value_or(View<SphereLoad>{})});
  if (halo != nullptr && loads && loading.gravity != Vec3{})
    halo->update(system.clump_table().loose.view());
  return of_spheres;
}

}  // namespace grainpack
