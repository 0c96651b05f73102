// What a model adds to its solver and its sums where the system's spheres are joined in clumps.
#pragma once

#include "dem/minimize/shapes/clump_kernels.hpp"
#include "dem/system/particle_system.hpp"
#include "lm_optimizer/sparse/group_step.hpp"

namespace grainpack {

ClumpWeights weights_of(ParticleSystem& system, const Loading& loading);

class ClumpSolver : public lm::GroupStep {
 public:
  /// Without friction, a sphere's forces pass through its centre, and so have a shorter lever.
  ClumpSolver(ParticleSystem& system, bool has_friction);
  ClumpSolver(const ClumpSolver&) = delete;
  ClumpSolver& operator=(const ClumpSolver&) = delete;
  ~ClumpSolver();

  /// Gives the clumps their bounds and their weights, once the spheres have theirs.
  template <class Block>
  void linearize(View<Block> single, const Loading& loading, double per_unit = 1) {
    if (lm::Halo* halo = system_.body_halo()) take_groups(system_.body_count(), *halo);
    lm::for_each(exec_, system_.body_count(),
                 SetClumpBlocks<Block>{system_.clumps(), measures_.view(),
                                       weights_of(system_, loading), per_unit, single, blocks()});
  }

  lm::Groups groups(double per_unit = 1) const {
    const ClumpView clumps = system_.clumps();
    return {clumps.members, clumps.ids_each, static_cast<float>(per_unit), clumps.sizes};
  }

 private:
  ParticleSystem& system_;
  lm::Buffer<ClumpMeasures> measures_;
};

/// Puts the sums that go by bodies in place of those of the spheres. A step that is only tried has
/// no `loads`, and the sums are then those after it.
FrictionBalance with_clump_sums(ParticleSystem& system, FrictionBalance of_spheres,
                                const Loading& loading, int up,
                                std::optional<View<SphereLoad>> loads);

/// The spheres of a clump have no weight of their own.
inline Loading loading_of_rows(const ParticleSystem& system, Loading loading) {
  if (system.has_clumps()) loading.gravity = {};
  return loading;
}

}  // namespace grainpack
