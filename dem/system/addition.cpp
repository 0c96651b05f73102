#include "dem/system/addition.hpp"

#include "dem/system/addition_kernels.hpp"

namespace grainpack {

bool redraw_misplaced_grains(ParticleSystem& system, std::uint32_t attempts) {
  lm::Executor& exec = system.exec();
  std::optional<lm::ScopedStage> stage(std::in_place, exec.observer(), lm::stage::start);
  lm::Buffer<std::uint8_t> misplaced(exec, system.count());
  const Index count = system.sum(FindMisplaced{system.contacts(), system.tags(), misplaced.view()});
  if (count == 0) return false;
  RandomPlaces places = system.other_random_places();
  places.absent = misplaced.view();
  if (lm::Halo* halo = system.halo()) {
    halo->update(misplaced.view());
    const Index unplaced = system.seek_other_places(places, misplaced.view(), attempts);
    stage.reset();
    system.build_list();
    return 2 * unplaced <= count;
  }
  lm::Buffer<GrainStep> step(exec, system.count());
  const Index unplaced = lm::reduce(exec, system.count(),
                                    DrawClearPlace{places, system.tags(), attempts, step.view()});
  stage.reset();
  system.jump(step.view());
  return 2 * unplaced <= count;
}

}  // namespace grainpack
