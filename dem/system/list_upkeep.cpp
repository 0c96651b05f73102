// The part of ParticleSystem that keeps the pair list valid while the grains move.
#include "dem/system/count_walls.hpp"
#include "dem/system/particle_system.hpp"

namespace grainpack {
namespace {

/// Lengths are shares of a pair's span. These change the speed, and never the validity of a bed.
struct ListTuning {
  /// A thicker skin needs fewer lists, and makes each step read more pairs.
  static constexpr double skin = 0.4;
  /// The linear model's reach follows the last step, so that it holds no more terms than it needs.
  static constexpr double near_per_step = 2.4;
  static constexpr double least_near = 0.045;
  static constexpr double most_near = 0.33;
  /// A clump's bound holds for the sum of its shift and its turn, which few of its spheres go, and
  /// fewer towards a neighbour. So its steps may outreach the model, whose errors the cost shows.
  static constexpr double clump_lead = 2;
  static constexpr double near_per_clump_step = 1.5;
  /// Among millions, some grain always gets through the skin, and a few may as well wait. The list
  /// is built anew when this share of the grains has had to, or some for so many steps.
  static constexpr double most_waiting_share = 0.007;
  static constexpr int most_hindered_steps = 5;
  /// Grains that only move apart lose less by waiting, since their neighbours make room for them.
  static constexpr double most_patient_share = 0.15;
  /// Fewer single spheres have no time to save by that.
  static constexpr Index least_patient_spheres = 2000;
};

}  // namespace

double ParticleSystem::skin() const {
  return ListTuning::skin - (1 - skin_share_) * (ListTuning::skin - most_inflation);
}

StepBounds ParticleSystem::step_bounds() const {
  return {.listed = listed_.view(),
          .near = near_,
          .allowance = skin() - most_inflation,
          .lead = clumps_ ? ListTuning::clump_lead : 1};
}

lm::Work ParticleSystem::pass_over_pairs() const {
  return {.bytes = 1.0 * count() * sizeof(Grain) + 4.0 * pair_count(),
          .flops = 20.0 * pair_count()};
}

void ParticleSystem::accept() {
  grains_.swap(trial_);
  if (convex_) convex_->orientations.swap(convex_->trial_orientations);
  if (clumps_) {
    clumps_->poses.swap(clumps_->trial_poses);
    clumps_->members.swap(clumps_->trial_members);
  }
  const double rms_step = std::sqrt(trial_motion_.squared_steps / all_spheres());
  near_ =
      std::clamp((clumps_ ? ListTuning::near_per_clump_step : ListTuning::near_per_step) * rms_step,
                 ListTuning::least_near, ListTuning::most_near);
  outrunning_ += trial_motion_.outrunning;
  hindered_steps_ += trial_motion_.outrunning > 0 ? 1 : 0;
}

bool ParticleSystem::list_is_due(bool is_patient) const {
  const bool may_wait = clumps_ || (!convex_ && all_spheres() >= ListTuning::least_patient_spheres);
  const double share =
      is_patient && may_wait ? ListTuning::most_patient_share : ListTuning::most_waiting_share;
  return outrunning_ > share * all_spheres() ||
         hindered_steps_ >= ListTuning::most_hindered_steps || drift_ >= most_inflation / 2;
}

void ParticleSystem::make_list_due() { hindered_steps_ = ListTuning::most_hindered_steps; }

void ParticleSystem::build_list() {
  if (partition_) partition_->find_sites(grains_.view(), 1 + skin());
  list_pairs(grains_);
  if (resumable_) lm::for_each(exec(), count(), CopyGrains{grains_.view(), searched_.view()});
}

void ParticleSystem::list_newly_placed() {
  near_ = ListTuning::most_near;
  build_list();
}

void ParticleSystem::scale_list(const Scaling& scaling) {
  double least_stretch = scaling.stretch[dim() - 1];
  for (int axis = 0; axis < dim(); ++axis) {
    const double stretch = scaling.stretch[axis];
    if (stretch == 1) continue;
    LM_EXPECT(axis >= walls_.round_axes && !walls_.has_mesh());
    const double longer = (stretch - 1) * cell_.extent()[axis];
    cell_.high[axis] += longer;
    walls_.box.high[axis] += longer;
    least_stretch = std::min(least_stretch, stretch);
  }
  lm::for_each(exec(), count(), ScaleGrains{listed_.view(), scaling, cell_.low});
  drift_ += std::log(scaling.size / least_stretch);
  reshaped_ = true;
  if (resumable_) scalings_.push_back(scaling);
}

void ParticleSystem::start_search() {
  // The grids of all processes together might not fit one, so a partition makes its own.
  search_.emplace(exec(), cell_, std::span(classes_).first(partition_ ? 0 : placed_classes_),
                  1 + skin());
}

/// `by` is a column of the bodies.
void ParticleSystem::sort_bodies(lm::Buffer<Grain>& by) {
  if (partition_) {
    migrate_and_sort(by);
  } else {
    if (contact_table_) contact_table_->before_search(by.view(), cell_);
    search_->sort(by.view());
    bodies_.permute(search_->order());
  }
  listed_.reset(count());
  lm::for_each(exec(), count(), CopyGrains{by.view(), listed_.view()});
}

void ParticleSystem::list_pairs(lm::Buffer<Grain>& by) {
  lm::ScopedStage stage(exec().observer(), lm::stage::neighbors);
  const double reach = 1 + skin();
  if (reshaped_ && !partition_) search_->regrid(cell_, take_census(exec(), by.view()));
  sort_bodies(by);
  if (clumps_) lm::for_each(exec(), count(), FindMembers{ids(), clumps_->members.view()});
  search_->find_pairs(by.view(), {ids(), clumps_ ? clumps_->ids_each : 0});
  wall_count_.reset(count());
  count_walls(exec(), {by.view(), walls_, wall_clearance_, reach, wall_count_.view()});
  if (contact_table_) contact_table_->after_search(contacts_of(by), reach, tags());
  ++list_number_;
  outrunning_ = 0;
  hindered_steps_ = 0;
  drift_ = 0;
  searched_corner_ = cell_.high;
  scalings_.clear();
  stage.add(
      {.bytes = 3.0 * count() * sizeof(Grain) + 8.0 * pair_count(), .flops = 11.0 * pair_count()});
}

}  // namespace grainpack
