// The part of ParticleSystem that serves grains which are not spheres.
#include "dem/system/particle_system.hpp"
#include "dem/system/shapes/shape_start.hpp"

namespace grainpack {

void ParticleSystem::take_shape(SharedShape shape, std::span<const double> equivalent_radii,
                                double size) {
  LM_EXPECT(!shape_ && !contact_table_ && count() == std::ssize(equivalent_radii));
  const lm::ScopedStage stage(exec().observer(), lm::stage::start);
  shape_ = std::move(shape);
  size_ = size;
  double largest = shape_->bounding_radius;
  if (shape_->is_clump()) {
    largest = std::ranges::max(shape_->spheres, {}, &Grain::radius).radius;
    make_clumps(equivalent_radii);
  } else {
    contact_table_.emplace(exec(), bodies_);
    convex_.emplace(*shape_, equivalent_radii, bodies_, *contact_table_);
    lm::for_each(
        exec(), count(),
        MakeConvexBodies{seed_, size_, largest, wall_clearance_, ids(), convex_->radii.view(),
                         grains_.view(), convex_->orientations.view()});
    skin_share_ = shape_->thin_radius / shape_->bounding_radius;
  }
  classes_ = {{count(), largest * equivalent_radii.front() + wall_clearance_}};
  placed_classes_ = 1;
  reshaped_ = true;
  start_search();
}

void ParticleSystem::make_clumps(std::span<const double> equivalent_radii) {
  const Index bodies = count();
  clumps_.emplace(exec(), *shape_, bodies);
  exec().copy(clumps_->ranks.data(), ids_.data(), bodies * sizeof(std::uint32_t));
  lm::Buffer<Grain> bounding(exec(), bodies);
  lm::for_each(exec(), bodies, CopyGrains{grains_.view(), bounding.view()});
  resize(bodies * shape_->rows());
  const lm::Buffer<double> radii(exec(), equivalent_radii);
  lm::for_each(
      exec(), bodies,
      MakeClumps{clumps(), seed_, dim(), bounding.view(), clumps_->ranks.view(), radii.view(),
                 clumps_->poses.view(), clumps_->members.view(), grains_.view(), ids_.view()});
}

ClumpView ParticleSystem::clumps(bool after_step) const {
  if (!clumps_) return {};
  return {clumps_->spheres.view(), (after_step ? clumps_->trial_poses : clumps_->poses).view(),
          (after_step ? clumps_->trial_members : clumps_->members).view(), size_, wall_clearance_};
}

Contacts ParticleSystem::move_clumps(lm::Twists& solver, double unit) {
  const lm::ScopedStage stage(exec().observer(), lm::stage::update,
                              {.bytes = count() * (3.0 * sizeof(Grain) + 2 * sizeof(lm::Member)) +
                                        body_count() * (2.0 * sizeof(Pose) + 2 * sizeof(lm::Twist)),
                               .flops = 70.0 * count() + 50.0 * body_count()});
  trial_motion_ =
      lm::reduce(exec(), body_count(),
                 MoveClumps{clumps(), solver.step(), solver.blocks(), unit, cell_, step_bounds(),
                            grains_.view(), trial_.view(), clumps_->trial_poses.view(),
                            clumps_->trial_members.view()});
  return contacts_of(trial_);
}

bool ParticleSystem::scale_clumps(const Scaling& scaling) {
  return lm::reduce(exec(), body_count(),
                    ScaleClumps{clumps(), scaling.stretch, cell_, step_bounds(), grains_.view(),
                                clumps_->poses.view(), clumps_->members.view()}) == 0;
}

std::vector<Placement> ParticleSystem::placements() const {
  std::vector<Placement> found(body_count());
  const std::vector<std::uint32_t> ranks = (clumps_ ? clumps_->ranks : ids_).to_host();
  const std::vector<Pose> poses = clumps_ ? clumps_->poses.to_host() : std::vector<Pose>();
  for (std::size_t k = 0; k < poses.size(); ++k)
    found[k] = {ranks[k], walls_.box.wrap(poses[k].centre), poses[k].orientation};
  if (clumps_) return found;
  const std::vector<Grain> grains = grains_.to_host();
  const std::vector<Quaternion> orientations = convex_->orientations.to_host();
  for (std::size_t k = 0; k < grains.size(); ++k)
    found[k] = {ranks[k], walls_.box.wrap(grains[k].position), orientations[k]};
  return found;
}

}  // namespace grainpack
