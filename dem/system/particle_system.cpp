#include "dem/system/particle_system.hpp"

#include "dem/system/level_kernels.hpp"
#include "dem/system/random_start.hpp"
#include "dem/system/size_ranks.hpp"

namespace grainpack {

ParticleSystem::ParticleSystem(lm::Executor& exec, const Container& container,
                               std::span<const double> radii, double wall_clearance, Seed seed,
                               GivenPlaces given, const SampleShare& share)
    : wall_buffers_(exec, container),
      walls_(wall_buffers_.view()),
      cell_(walls_.box),
      wall_clearance_(wall_clearance),
      seed_(seed),
      radii_(exec, radii),
      given_(std::move(given)),
      classes_(
          classes_of_falling(radii.subspan(given_.centres.size()), lm::or_alone(share.processes))),
      largest_radius_(classes_.empty() ? 0 : classes_.front().largest_radius),
      sample_count_(lm::or_alone(share.processes).sum(radii_.size())),
      bodies_(exec, "bodies"),
      listed_(exec, radii_.size()),
      wall_count_(exec, radii_.size()) {
  LM_EXPECT(sample_count_ > 0 && (radii.empty() || radii.back() > 0));
  if (!given_.centres.empty()) {
    largest_radius_ = std::max(largest_radius_, radii.front());
    classes_.insert(classes_.begin(), {std::ssize(given_.centres), largest_radius_});
    // Such classes are none to search by, so each list finds its own.
    reshaped_ = true;
  }
  bodies_.attach("grains", grains_, &trial_);
  bodies_.attach("ids", ids_);
  if (share.processes != nullptr) join(share, radii);
}

std::vector<Grain> ParticleSystem::to_host() {
  lm::for_each(exec(), count(), OrderById{grains_.view(), ids(), walls_.box, trial_.view()});
  return trial_.to_host();
}

void ParticleSystem::take_batches(std::optional<BatchTable> table) {
  LM_EXPECT(count() == 0);
  batches = std::move(table);
  if (batches && partition_) bodies_.attach("batches", row_batches_);
}

ContactTable& ParticleSystem::contact_table() {
  if (contact_table_) return *contact_table_;
  contact_table_.emplace(exec(), bodies_);
  if (partition_) partition_->take_contacts(*contact_table_);
  if (list_number_ > 0) build_list();
  return *contact_table_;
}

bool ParticleSystem::is_thin() const {
  if (shape_) return false;
  // One and a half diameters, as the sizes may have grown since they were given.
  const double width = 3 * largest_radius_;
  bool thin = false;
  for (int axis = 0; axis < dim(); ++axis)
    thin = thin || (!cell_.periodic[axis] && cell_.extent()[axis] < width);
  return thin;
}

void ParticleSystem::nudge(double share) {
  ++seed_.round;
  lm::Buffer<GrainStep> step(exec(), count());
  lm::for_each(exec(), count(),
               NudgeGrains{seed_, share, dim(), grains_.view(), tags(), step.view()});
  jump(step.view());
}

void ParticleSystem::jump(View<const GrainStep> step) {
  move(step, false);
  grains_.swap(trial_);
  build_list();
}

void ParticleSystem::shift_levels(std::span<const LevelShift> shifts) {
  for (const LevelShift& shift : shifts) {
    const lm::ScopedStage stage(exec().observer(), lm::stage::update);
    lm::for_each(
        exec(), body_count(),
        ShiftLevel{grains_.view(), clumps_ ? clumps_->poses.view() : View<Pose>{}, walls_, shift});
  }
  if (clumps_) scale_clumps({});
  build_list();
}

void ParticleSystem::scale(const Scaling& scaling) {
  const lm::ScopedStage stage(exec().observer(), lm::stage::update,
                              {.bytes = 4.0 * count() * sizeof(Grain), .flops = 8.0 * count()});
  scale_list(scaling);
  lm::for_each(exec(), count(), ScaleGrains{grains_.view(), scaling, cell_.low});
  size_ *= scaling.size;
  if (clumps_ && !scale_clumps(scaling)) make_list_due();
}

void ParticleSystem::move_into(const Container& container) {
  LM_EXPECT(container.bounds.periodic == cell_.periodic);
  wall_buffers_ = WallBuffers(exec(), container);
  walls_ = wall_buffers_.view();
  if (search_) build_list();
}

double ParticleSystem::common_size_factor() const {
  if (shape_) return size_;
  LM_EXPECT(all_bodies() == sample_count_);
  const lm::ScopedStage stage(exec().observer(), lm::stage::update);
  const SizeFit fit = sum(FitSizes{grains_.view(), radii(), ids()});
  return fit.product / fit.cubes;
}

void ParticleSystem::rank_by_size(double least_radius, double most_radius) {
  LM_EXPECT(!contact_table_);
  const lm::ScopedStage stage(exec().observer(), lm::stage::update,
                              {.bytes = count() * (sizeof(Grain) + 20.0)});
  lm::Buffer<std::uint32_t> keys(exec(), count());
  lm::Buffer<std::uint32_t> order(exec(), count());
  lm::for_each(exec(), count(),
               KeyBySize{grains_.view(), least_radius, most_radius, keys.view(), order.view()});
  exec().sort_by_key(keys.view(), order.view(), KeyBySize::key_limit);
  lm::for_each(exec(), count(), AssignRanks{order.view(), ids_.view()});
}

void ParticleSystem::take_ranked_sizes(double factor) {
  lm::for_each(exec(), count(), TakeRankedSizes{grains_.view(), radii(), ids(), factor});
  reshaped_ = true;
  build_list();
}

void ParticleSystem::set_inflation(double inflation) {
  LM_EXPECT(inflation <= most_inflation);
  inflation_ = inflation;
}

bool ParticleSystem::prepare_for(Index saved, Index rows) {
  LM_EXPECT(count() == 0);
  Index whole = 0;
  while (whole < std::min(saved, sample_count_)) whole += classes_[placed_classes_++].count;
  if (partition_) {
    partition_->all_bodies = saved;
    partition_->all_spheres = rows;
  } else {
    resize(saved);
    lm::for_each(exec(), saved, CountUp{ids_.view(), 0});
  }
  return saved > 0 && whole <= saved;
}

void ParticleSystem::exchange(const Archive& archive) {
  LM_EXPECT(resumable_);
  partition_ ? exchange_shared_bodies(archive) : bodies_.exchange(archive);
  if (shape_) archive("bed.size", size_);
  if (clumps_ && !partition_) {
    clumps_->clumps.exchange(archive);
    clumps_->links.exchange(archive);
  }
  archive("bed.searched_corner", searched_corner_);
  archive("scalings", scalings_);
  if (!archive.saving) {
    for (int axis = 0; axis < dim(); ++axis) {
      if (searched_corner_[axis] != cell_.high[axis])
        walls_.box.high[axis] = cell_.high[axis] = searched_corner_[axis];
    }
    const std::vector<Scaling> since = scalings_;
    start_search();
    reshaped_ = true;
    list_pairs(searched_);
    for (const Scaling& scaling : since) scale_list(scaling);
  }
  if (contact_table_ && !partition_) contact_table_->exchange(archive);
  archive("bed.round", seed_.round);
  archive("bed.inflation", inflation_);
  archive("bed.reshaped", reshaped_);
  archive("bed.near", near_);
  archive("bed.outrunning", outrunning_);
  archive("bed.hindered_steps", hindered_steps_);
}

Contacts ParticleSystem::contacts_of(const lm::Buffer<Grain>& grains) const {
  LM_EXPECT(search_.has_value());
  PairList pairs = search_->pairs();
  pairs.period = cell_.extent();
  return {.grains = grains.view(),
          .pairs = pairs,
          .walls = walls_,
          .wall_count = wall_count_.view(),
          .wall_clearance = wall_clearance_,
          .inflation = inflation_,
          .weight_per_radius = 1 / largest_radius_,
          .batches = batch_view()};
}

BatchView ParticleSystem::batch_view() const {
  BatchView view = batches ? batches->view() : BatchView{};
  view.ids = ids();
  if (partition_ && batches) view.of_body = row_batches_.view();
  if (!clumps_) return view;
  view.of_body = clumps_->batches.view();
  view.ids_each = clumps_->ids_each;
  return view;
}

void ParticleSystem::resize(Index rows) {
  trial_ = lm::Buffer<Grain>(exec());
  bodies_.resize(rows);
  trial_.reset(rows);
}

}  // namespace grainpack
