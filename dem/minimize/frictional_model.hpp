// A particle system whose contacts follow Hertz and Mindlin, under Coulomb's limit. Each contact
// remembers its slip, so the bed depends on its path, and every step is kept.
#pragma once

#include "dem/minimize/friction_kernels.hpp"
#include "dem/minimize/shapes/clump_solver.hpp"
#include "dem/system/particle_system.hpp"
#include "lm_optimizer/sparse/coulomb_step.hpp"

namespace grainpack {

/// What a step does to the whole bed, evenly over its sweeps. All are strains.
struct Drive {
  double growth = 0;
  /// Of the cell, along each axis.
  Vec3 stretch;
  /// Acts on the tangential springs alone. It shifts the stress from one axis to another, and
  /// leaves the container as it is.
  Vec3 slip;
  /// After the step, all slips are multiplied by this, as by a factor that the overlaps have taken.
  double slip_factor = 1;
};

class FrictionalModel {
 public:
  FrictionalModel(ParticleSystem& system, double poisson, int up);
  FrictionalModel(const FrictionalModel&) = delete;
  FrictionalModel& operator=(const FrictionalModel&) = delete;
  ~FrictionalModel();

  /// A change to these shows in the forces after the next step.
  Loading loading{LawKind::hertz};
  Friction friction;

  /// Finds the forces, and the model of the next step. It is due at first, and after any change to
  /// the system but a step.
  void evaluate();
  void step(const Drive& drive, lm::SweepSchedule schedule);

  const FrictionBalance& balance() const { return balance_; }
  /// The larger of the mean net force on a grain, and of the mean net torque over its radius, over
  /// the mean contact force.
  double unbalanced() const;
  /// 1 for each grain that its contacts hold still. Empty without gravity, and for clumps.
  View<const std::uint8_t> still_grains() const { return is_still_.view(); }
  /// Those that are not zero, in no order.
  std::vector<ListedForce> tangential_forces();

  /// Saves or restores all but the system and its columns.
  void exchange(const Archive& archive);

 private:
  template <bool WithMesh>
  FrictionalContacts<WithMesh> contacts() const;
  void follow_list();

  ParticleSystem& system_;
  ContactTable& table_;
  double stiffness_ratio_;
  int up_;
  lm::CoulombStep solver_;
  std::optional<ClumpSolver> clumps_;
  lm::Buffer<SphereLoad> loads_{system_.exec()};
  lm::Buffer<StoredSlip> slips_;
  lm::Buffer<std::uint32_t> later_rows_;
  lm::Buffer<std::uint8_t> is_still_;
  Index laid_out_for_ = -1;
  FrictionBalance balance_;
};

}  // namespace grainpack
