// The part of ParticleSystem that serves grains which are not spheres.
#include "dem/system/particle_system.hpp"
#include "dem/system/shapes/shape_start.hpp"

namespace grainpack {

void ParticleSystem::take_shape(SharedShape shape, std::span<const double> equivalent_radii,
                                double size, std::vector<SharedShape> templates) {
  LM_EXPECT(!shape_ && !contact_table_ && count() == std::ssize(equivalent_radii));
  const lm::ScopedStage stage(exec().observer(), lm::stage::start);
  shape_ = std::move(shape);
  size_ = size;
  double largest = 0;
  if (shape_->is_clump()) {
    if (templates.empty()) templates = {shape_};
    largest = processes().max(make_clumps(std::move(templates), equivalent_radii));
  } else {
    LM_EXPECT(!partition_);
    largest = shape_->bounding_radius * std::ranges::max(equivalent_radii);
    contact_table_.emplace(exec(), bodies_);
    const lm::Buffer<Quaternion> given(exec(), given_.orientations);
    convex_.emplace(*shape_, equivalent_radii, bodies_, *contact_table_);
    lm::for_each(exec(), count(),
                 MakeConvexBodies{seed_, size_, shape_->bounding_radius, wall_clearance_, ids(),
                                  convex_->radii.view(), grains_.view(),
                                  convex_->orientations.view(), given.view()});
    skin_share_ = shape_->thin_radius / shape_->bounding_radius;
  }
  largest_radius_ = largest + wall_clearance_;
  classes_ = {{count(), largest_radius_}};
  placed_classes_ = 1;
  reshaped_ = true;
  start_search();
}

double ParticleSystem::make_clumps(std::vector<SharedShape> templates,
                                   std::span<const double> equivalent_radii) {
  const auto largest_in = [](const GrainShape& clump) {
    return std::ranges::max(clump.spheres, {}, &Grain::radius).radius;
  };
  const Index bodies = count();
  double largest =
      bodies > 0 ? largest_in(*templates.front()) * std::ranges::max(equivalent_radii) : 0;
  const View<const std::uint32_t> of_bodies = batch_view().of_body;
  ClumpTable& table = clumps_.emplace(exec(), std::move(templates), bodies, batches.has_value());
  exec().copy(table.ranks.data(), ids_.data(), bodies * sizeof(std::uint32_t));
  if (batches) {
    lm::for_each(exec(), bodies, lm::Gather<std::uint32_t>{ids(), of_bodies, table.batches.view()});
  }
  std::vector<std::uint32_t> first_rows;
  Index rows = bodies * table.ids_each;
  if (table.templates.size() > 1) {
    const std::vector<std::uint32_t> ranks = table.ranks.to_host();
    std::vector<std::uint32_t> sizes;
    largest = 0;
    rows = 0;
    for (const std::uint32_t batch : table.batches.to_host()) {
      const GrainShape& clump = *table.templates[batch];
      largest = std::max(largest, largest_in(clump) * equivalent_radii[ranks[sizes.size()]]);
      first_rows.push_back(rows);
      rows += sizes.emplace_back(clump.rows());
    }
    table.sizes.assign(sizes);
  }
  lm::Buffer<Grain> bounding(exec(), bodies);
  lm::for_each(exec(), bodies, CopyGrains{grains_.view(), bounding.view()});
  lm::Buffer<std::uint64_t> body_tags(exec());
  lm::Buffer<std::uint32_t> body_owners(exec());
  if (partition_) {
    body_tags.swap(partition_->tags);
    body_owners.swap(partition_->owners);
    for (const char* column : {"radii", "batches"}) bodies_.detach(column);
  }
  resize(rows);
  const lm::Buffer<double> radii(exec(), equivalent_radii);
  const lm::Buffer<Quaternion> given(exec(), given_.orientations);
  const lm::Buffer<std::uint32_t> firsts(exec(), first_rows);
  lm::for_each(exec(), bodies,
               MakeClumps{clumps(),
                          seed_,
                          dim(),
                          bounding.view(),
                          {table.ranks.view(), body_tags.view()},
                          radii.view(),
                          firsts.view(),
                          table.poses.view(),
                          table.members.view(),
                          grains_.view(),
                          ids_.view(),
                          given.view()});
  if (partition_) partition_->take_clumps(table, body_tags.view(), body_owners.view());
  return largest;
}

ClumpView ParticleSystem::clumps(bool after_step) const {
  if (!clumps_) return {};
  ClumpView view = clumps_->view(after_step);
  view.size = size_;
  view.padding = wall_clearance_;
  return view;
}

Contacts ParticleSystem::move_clumps(lm::Twists& solver, double unit) {
  const lm::ScopedStage stage(exec().observer(), lm::stage::update,
                              {.bytes = count() * (3.0 * sizeof(Grain) + 2 * sizeof(lm::Member)) +
                                        body_count() * (2.0 * sizeof(Pose) + 2 * sizeof(lm::Twist)),
                               .flops = 70.0 * count() + 50.0 * body_count()});
  trial_motion_ =
      lm::apply_and_sum(exec(), body_halo(), body_count(),
                        MoveClumps{clumps(), solver.step(), solver.blocks(), unit, cell_,
                                   step_bounds(), grains_.view(), trial_.view(),
                                   clumps_->trial_poses.view(), clumps_->trial_members.view()});
  return contacts_of(trial_);
}

bool ParticleSystem::scale_clumps(const Scaling& scaling) {
  return lm::apply_and_sum(
             exec(), body_halo(), body_count(),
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
