#include "dem/minimize/frictional_model.hpp"

#include "dem/minimize/sparse_kernels.hpp"

namespace grainpack {
namespace {

/// In radii. No cost would show a step that has gone too far, so it is kept short.
constexpr double frictional_step_bound = 0.04;
/// Loose clumps that fall among others which are held can upset nothing.
constexpr double falling_step_bound = 0.15;

}  // namespace

FrictionalModel::FrictionalModel(ParticleSystem& system, double poisson, int up)
    : system_(system),
      table_(system.contact_table()),
      stiffness_ratio_(mindlin_ratio(poisson)),
      up_(up),
      solver_(system.exec(), system.count(), system.batches ? system.batches->view().kinds() : 0),
      slips_(system.exec(), table_.rows()),
      later_rows_(system.exec()),
      is_still_(system.exec()) {
  slips_.zero();
  table_.attach("slips", slips_);
  if (system_.has_clumps()) {
    clumps_.emplace(system_, true);
  } else {
    system_.bodies().attach("motion", solver_.momentum());
  }
}

FrictionalModel::~FrictionalModel() {
  table_.detach("slips");
  system_.bodies().detach("motion");
}

template <bool WithMesh>
FrictionalContacts<WithMesh> FrictionalModel::contacts() const {
  Contacts all = system_.contacts();
  all.sparing_axes = loading.spares_sides ? system_.dim() - 1 : 0;
  return {{all, {all.weight_per_radius, loading.strain}, loading_of_rows(system_, loading)},
          table_.view(system_.tags()),
          later_rows_.view(),
          slips_.view(),
          stiffness_ratio_,
          friction.between_grains,
          friction.at_walls};
}

void FrictionalModel::follow_list() {
  if (std::exchange(laid_out_for_, system_.list_number()) == system_.list_number()) return;
  lm::Executor& exec = system_.exec();
  const Contacts all = system_.contacts();
  lm::Buffer<std::uint32_t> sizes(exec, system_.count());
  lm::for_each(exec, system_.count(), MeasureRow{all, sizes.view()});
  solver_.lay_out(sizes.view(), system_.halo());
  later_rows_.reset(all.pairs.later.entries.size);
  lm::for_each(exec, system_.count(),
               FindLaterRows{all.pairs, table_.view(system_.tags()).records, later_rows_.view()});
}

void FrictionalModel::evaluate() {
  lm::Executor& exec = system_.exec();
  lm::ScopedStage stage(exec.observer(), lm::stage::linearize, system_.pass_over_pairs());
  follow_list();
  is_still_.reset(loading.gravity != Vec3{} && !clumps_ ? system_.count() : 0);
  loads_.reset(clumps_ ? system_.count() : 0);
  StepBounds bounds = system_.step_bounds();
  bounds.near = loading.loose_strain > 0 ? falling_step_bound : frictional_step_bound;
  bounds.lead = 1;
  const auto linearize = [&]<bool WithMesh>(const FrictionalContacts<WithMesh>& frictional) {
    // A contact's slip is kept in one grain's row, which may be a ghost's.
    return lm::apply_and_sum(
        exec, system_.halo(), system_.count(),
        LinearizeFriction<WithMesh>{frictional,
                                    bounds,
                                    solver_.model(),
                                    up_,
                                    is_still_.view(),
                                    {system_.ids(), system_.clumps().members, loads_.view(),
                                     loading.loose_strain > 0 ? system_.clump_table().loose.view()
                                                              : View<std::uint32_t>{}}});
  };
  balance_ =
      system_.walls().has_mesh() ? linearize(contacts<true>()) : linearize(contacts<false>());
  if (clumps_) {
    clumps_->linearize(solver_.model().blocks, loading, system_.contacts().weight_per_radius);
    balance_ = with_clump_sums(system_, balance_, loading, up_, loads_.view());
  }
  // Only the profile uses these, and it is that of one process.
  const int processes = system_.processes().size();
  balance_.terms /= processes;
  stage.add({.bytes = 1.0 * balance_.terms * sizeof(lm::CoulombTerm) +
                      balance_.contacts / processes * sizeof(StoredSlip),
             .flops = 150.0 * balance_.terms});
}

void FrictionalModel::step(const Drive& drive, lm::SweepSchedule schedule) {
  lm::Executor& exec = system_.exec();
  const Vec3 growth{drive.growth, drive.growth, drive.growth};
  const BatchView batches = system_.contacts().batches;
  const lm::CoulombLaw law{static_cast<float>(stiffness_ratio_),
                           static_cast<float>(friction.between_grains),
                           static_cast<float>(friction.at_walls),
                           in_single(drive.stretch - growth),
                           in_single(drive.stretch + drive.slip),
                           batches.grips,
                           batches.kinds()};
  const double per_unit = system_.contacts().weight_per_radius;
  if (clumps_) {
    clumps_->solve(solver_, clumps_->groups(per_unit), law, schedule, balance_.terms);
  } else {
    solver_.solve(law, schedule, balance_.terms);
  }
  {
    const lm::ScopedStage stage(exec.observer(), lm::stage::update,
                                {.bytes = 1.0 * balance_.terms * sizeof(lm::CoulombTerm) +
                                          1.0 * slips_.size() * sizeof(StoredSlip),
                                 .flops = 45.0 * balance_.terms});
    lm::for_each(exec, system_.count(),
                 CommitSlips{{solver_.model(), law, solver_.step()},
                             table_.view(system_.tags()).records,
                             slips_.view(),
                             static_cast<float>(drive.slip_factor)});
  }
  if (clumps_) {
    system_.move_clumps(*clumps_, 1 / per_unit);
    clumps_->carry_momentum();
  } else {
    system_.move(solver_.step(), false, 1 / per_unit);
  }
  system_.accept();
  if (drive.growth != 0 || drive.stretch != Vec3{})
    system_.scale({1 + drive.growth, Vec3{1, 1, 1} + drive.stretch});
  if (system_.list_is_due()) {
    solver_.lend_room();
    system_.build_list();
  }
  evaluate();
}

double FrictionalModel::unbalanced() const { return balance_.unbalanced(system_.all_bodies()); }

std::vector<ListedForce> FrictionalModel::tangential_forces() {
  lm::Executor& exec = system_.exec();
  lm::Buffer<ListedForce> listed(exec, table_.rows());
  listed.zero();
  if (system_.walls().has_mesh()) {
    lm::for_each(exec, system_.count(),
                 ListTangentialForces<true>{contacts<true>(), listed.view(), system_.ghosts()});
  } else {
    lm::for_each(exec, system_.count(),
                 ListTangentialForces<false>{contacts<false>(), listed.view(), system_.ghosts()});
  }
  std::vector<ListedForce> forces = listed.to_host();
  std::erase_if(forces, [](const ListedForce& force) {
    return force.share.x == 0 && force.share.y == 0 && force.share.z == 0;
  });
  return forces;
}

void FrictionalModel::exchange(const Archive& archive) {
  archive("friction.between_grains", friction.between_grains);
  archive("friction.at_walls", friction.at_walls);
  if (!archive.saving) evaluate();
}

}  // namespace grainpack
