// The part of ParticleSystem that gives grains their places.
#include "dem/model/errors.hpp"
#include "dem/system/particle_system.hpp"
#include "dem/system/random_start.hpp"

namespace grainpack {

void ParticleSystem::place_next_class() {
  LM_EXPECT(!complete());
  while (classes_[placed_classes_].count == 0) ++placed_classes_;
  if (partition_) {
    place_shared_class();
  } else if (count() < std::ssize(given_.centres)) {
    place_given();
  } else {
    const lm::ScopedStage stage(exec().observer(), lm::stage::start);
    if (search_) sort_bodies(grains_);
    const Index first = count();
    resize(first + classes_[placed_classes_++].count);
    const PlaceGrains kernel{random_places(), radii(), first, grains_.view(), ids_.view()};
    // The largest goes alone first, so that a hopeless search is made only once.
    if (lm::reduce(exec(), 1, kernel) > 0 || lm::reduce(exec(), count() - first, kernel) > 0)
      refuse_largest_grain();
    start_search();
  }
  list_newly_placed();
}

void ParticleSystem::refuse_largest_grain() const {
  throw InputError(walls_.obstacles.size > 0
                       ? "the largest grain fits nowhere between the walls and the obstacles "
                         "or fixed grains; use smaller ones"
                       : "the largest grain fits nowhere in the container; check the units");
}

void ParticleSystem::place_given() {
  const lm::ScopedStage stage(exec().observer(), lm::stage::start);
  const std::vector<double> radii = radii_.to_host();
  std::vector<Grain> grains;
  grains.reserve(given_.centres.size());
  for (const Vec3 centre : given_.centres) grains.push_back({centre, radii[grains.size()]});
  resize(classes_[placed_classes_++].count);
  exec().copy(grains_.data(), grains.data(), grains.size() * sizeof(Grain));
  lm::for_each(exec(), count(), CountUp{ids_.view(), 0});
  start_search();
}

RandomPlaces ParticleSystem::random_places() const {
  return {walls_,
          wall_clearance_,
          seed_,
          grid(),
          listed_.view(),
          {},
          batch_view(),
          static_cast<std::uint32_t>(given_.centres.size()),
          given_.is_kept_clear,
          region()};
}

RandomPlaces ParticleSystem::other_random_places() {
  ++seed_.round;
  return random_places();
}

void ParticleSystem::relocate_stuck_grains() {
  build_list();
  const RandomPlaces places = other_random_places();
  {
    const lm::ScopedStage stage(exec().observer(), lm::stage::start);
    if (partition_) {
      relocate_shared_grains(places);
    } else {
      lm::for_each(exec(), count(), RelocateGrains{places, contacts(), tags(), trial_.view()});
      grains_.swap(trial_);
    }
  }
  list_newly_placed();
}

void ParticleSystem::add(View<const Grain> grains) {
  LM_EXPECT(complete());
  const Index first = count();
  resize(first + grains.size);
  exec().copy(grains_.data() + first, grains.data, grains.size * sizeof(Grain));
  lm::for_each(exec(), grains.size, CountUp{ids_.view(), first});
  reshaped_ = true;
  list_newly_placed();
}

}  // namespace grainpack
