#include "dem/packing/loaded/loaded_model.hpp"

#include "dem/packing/momentum.hpp"
#include "dem/packing/sparse_model.hpp"
#include "lm_optimizer/exec/for_each.hpp"
#include "lm_optimizer/solver/sparse_step.hpp"

namespace grainpack {
namespace {

/// Those that a protocol changes and does not set afresh for each step.
template <class Settings, class Visit>
void for_each_load(Settings& loading, Visit visit) {
  visit("load.strain", loading.strain);
  visit("load.gravity_x", loading.gravity.x);
  visit("load.gravity_y", loading.gravity.y);
  visit("load.gravity_z", loading.gravity.z);
  visit("load.pace_radius", loading.pace_radius);
}

class SparseLoadedModel final : public LoadedModel {
 public:
  SparseLoadedModel(Bed& grains, const Loading& start)
      : LoadedModel(grains, start),
        solver_(grains.exec(), grains.count(),
                start.sizes_are_free() ? lm::Terms::growing : lm::Terms::turning,
                start.gravity != Vec3{}) {
    // Hertz's contacts differ widely in stiffness, and the stiffest line up in chains.
    if (start.hertz) solver_.be_cautious();
  }

  bool linearize() override {
    lm::Executor& exec = bed().exec();
    const lm::ScopedStage stage(exec.observer(), lm::stage::linearize, linearizing_work(bed()));
    if (!std::exchange(laid_out_, true)) lay_out_rows(bed(), solver_);
    const lm::OneSidedModel model = solver_.model();
    lm::for_each(exec, model.rows.segments(),
                 LinearizeLoaded{forces(), bed().step_bounds(), model});
    return true;
  }

  std::optional<lm::Step> solve(double damping) override {
    return solver_.solve(damping, sweeps, memory);
  }

  double trial_cost() override {
    return weigh_trial(bed().move(solver_.step(), loading.sizes_are_free()));
  }

  void accept() override {
    LoadedModel::accept();
    solver_.carry_momentum();
  }

  void reject() override { solver_.drop_momentum(); }

  void save(Checkpoint& checkpoint) const override {
    LoadedModel::save(checkpoint);
    save_momentum(solver_, checkpoint);
  }

  void restore(const Checkpoint& checkpoint) override {
    LoadedModel::restore(checkpoint);
    restore_momentum(solver_, checkpoint, bed());
  }

 private:
  void relisted() override {
    solver_.reorder(bed().order());
    laid_out_ = false;
  }

  lm::SparseStep solver_;
  bool laid_out_ = false;
};

}  // namespace

const Balance& LoadedModel::weigh() {
  if (bed_.refresh_list()) relisted();
  const lm::Work half = bed_.pass_over_pairs();
  const lm::ScopedStage stage(
      bed_.exec().observer(), lm::stage::update,
      {.bytes = half.bytes + 4.0 * bed_.pair_count(), .flops = 2 * half.flops});
  balance_ = lm::reduce(bed_.exec(), bed_.count(), SumForces{forces(), true});
  unbalanced_ = balance_.pushes > 0
                    ? balance_.net_forces / bed_.count() / (balance_.pushes / balance_.contacts)
                    : INFINITY;
  return balance_;
}

double LoadedModel::weigh_trial(const Residuals& moved) {
  const lm::ScopedStage stage(bed_.exec().observer(), lm::stage::update, bed_.pass_over_pairs());
  trial_ = lm::reduce(bed_.exec(), bed_.count(), SumForces{forces_on(moved), false});
  return trial_.cost;
}

void LoadedModel::accept() {
  bed_.accept();
  balance_ = trial_;
}

void LoadedModel::save(Checkpoint& checkpoint) const {
  for_each_load(loading, [&](const char* name, double load) { checkpoint.values.put(name, load); });
}

void LoadedModel::restore(const Checkpoint& checkpoint) {
  for_each_load(loading,
                [&](const char* name, double& load) { checkpoint.values.get(name, load); });
}

Forces LoadedModel::forces_on(Residuals residuals) const {
  residuals.spare_tight_fits = false;
  return {.residuals = residuals,
          .loading = loading,
          .before = bed_.residuals().grains,
          .radii = bed_.radii(),
          .ranks = bed_.ranks()};
}

std::unique_ptr<LoadedModel> sparse_loaded_model(Bed& bed, const Loading& loading) {
  return std::make_unique<SparseLoadedModel>(bed, loading);
}

}  // namespace grainpack
