#include "dem/system/voids.hpp"

#include "dem/neighbors/grain_grid.hpp"
#include "dem/system/void_kernels.hpp"
#include "lm_optimizer/exec/for_each.hpp"
#include "lm_optimizer/exec/offsets.hpp"

namespace grainpack {
namespace {

/// More probes than this go in further batches, so that memory follows the grains.
constexpr double most_probes_per_batch = 1 << 22;

/// `kept` has one more slot than there are grains.
lm::Buffer<Grain> compact(lm::Executor& exec, const lm::Buffer<Grain>& grains,
                          lm::Buffer<std::uint32_t>& kept, double least_radius) {
  lm::Buffer<Grain> result(exec, lm::lengths_to_starts(exec, kept.view()));
  lm::for_each(exec, grains.size(),
               CompactGrains{grains.view(), kept.view(), result.view(), least_radius});
  return result;
}

lm::Buffer<Grain> probe(ParticleSystem& system, const VoidSearch& search, Index probes) {
  lm::Executor& exec = system.exec();
  system.build_list();
  const RandomPlaces places = system.other_random_places();
  const lm::ScopedStage stage(exec.observer(), lm::stage::start);
  lm::Buffer<Grain> found(exec, probes);
  lm::Buffer<std::uint32_t> kept(exec, probes + 1);
  lm::for_each(exec, probes,
               ProbeVoid{places, search.least_room, search.most_radius, found.view(), kept.view()});
  lm::Buffer<Grain> candidates = compact(exec, found, kept, 0);
  if (candidates.size() == 0) return candidates;

  // Many probes climb to the same void.
  ContactSearch rivals(exec, system.cell(), take_census(exec, candidates.view()), 1);
  found.reset(candidates.size());
  kept.reset(candidates.size() + 1);
  rivals.sort(candidates.view(), found.view());
  rivals.find_pairs(found.view());
  lm::for_each(exec, found.size(), KeepLargest{found.view(), rivals.pairs(), kept.view()});
  return compact(exec, found, kept, search.least_radius);
}

}  // namespace

Index fill_voids(ParticleSystem& system, const VoidSearch& search) {
  const Vec3 extent = system.cell().extent();
  const double volume = extent.x * extent.y * (system.dim() == 3 ? extent.z : 1);
  const double probes = 2 * volume / grain_volume(2 * search.least_room, system.dim()) + 100;
  const int batches = static_cast<int>(std::ceil(probes / most_probes_per_batch));
  const Index before = system.count();
  for (int batch = 0; batch < batches; ++batch) {
    const lm::Buffer<Grain> grains = probe(system, search, static_cast<Index>(probes / batches));
    if (grains.size() > 0) system.add(grains.view());
  }
  return system.count() - before;
}

void shrink_apart(ParticleSystem& system, double margin) {
  lm::Buffer<GrainStep> step(system.exec(), system.count());
  Contacts contacts = system.contacts();
  contacts.sparing_axes = 0;
  lm::for_each(system.exec(), system.count(), ShrinkApart{contacts, margin, step.view()});
  system.move<GrainStep>(step.view(), true);
  system.accept();
}

}  // namespace grainpack
