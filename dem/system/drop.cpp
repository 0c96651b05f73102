#include "dem/system/drop.hpp"

#include "dem/system/drop_kernels.hpp"

namespace grainpack {

Drops drop_loose_grains(ParticleSystem& system, Vec3 gravity, View<const std::uint8_t> held) {
  lm::Executor& exec = system.exec();
  lm::Buffer<GrainStep> fall(exec, system.count());
  Drops drops;
  {
    const lm::ScopedStage stage(exec.observer(), lm::stage::update, system.pass_over_pairs());
    if (system.halo() != nullptr) fall.zero();
    drops = system.sum(DropAndRoll{system.contacts(), system.grid(), gravity, held, fall.view(),
                                   system.region(), system.usual_radius()});
  }
  if (drops.moved == 0) return drops;

  system.bodies().attach("fall", fall);
  system.jump(fall.view());
  system.bodies().detach("fall");
  lm::Buffer<GrainStep> back(exec, system.count());
  {
    const lm::ScopedStage stage(exec.observer(), lm::stage::update);
    drops.fallen =
        lm::apply_and_sum(exec, system.halo(), system.count(),
                          YieldPlace{system.contacts(), gravity, fall.view(), back.view()});
  }
  system.jump(back.view());
  return drops;
}

}  // namespace grainpack
