#include "dem/minimize/models.hpp"

#include "dem/minimize/dense_kernels.hpp"
#include "dem/minimize/linearize_slices.hpp"
#include "dem/minimize/shapes/clump_solver.hpp"
#include "dem/minimize/shapes/convex_model.hpp"
#include "lm_optimizer/solver/dense_step.hpp"

namespace grainpack {
namespace {

/// Of the sweeps that move grains apart. These change the speed, and never the validity of a bed.
struct SweepTuning {
  /// A smaller bed has no need to save time or memory, and may have to fit its container to a hair.
  static constexpr Index least_coarse_count = 2000;
  /// Early steps reach their bounds within a few sweeps, and later ones take more and more.
  static constexpr int first_sweeps = 4;
  static constexpr int most_sweeps = 32;
  /// The longer a bed takes, the softer it is, and the more momentum it needs: the horizon is the
  /// count of steps, between these.
  static constexpr int least_horizon = 40;
  static constexpr int most_horizon = 200;
  /// Momentum carries the bed towards the solution, but at the end it only keeps grains colliding.
  /// So the horizon is this much longer until the overlaps per grain are few.
  static constexpr int early_factor = 5;
  static constexpr double few_overlaps = 0.8;
};

template <class Law>
class LoadObjective : public LoadedModel {
 public:
  using LoadedModel::LoadedModel;

  void evaluate() final {
    const lm::Work half = system.pass_over_pairs();
    const lm::ScopedStage stage(
        system.exec().observer(), lm::stage::update,
        {.bytes = half.bytes + 4.0 * system.pair_count(), .flops = 2 * half.flops});
    loads_.reset(system.has_clumps() ? system.count() : 0);
    const FrictionBalance sums = sum_forces(system.contacts(), true);
    balance_ = sums;
    unbalanced_ = sums.unbalanced(system.all_bodies());
  }

 protected:
  Forces<Law> energy() const { return forces_at(system.contacts()); }

  double cost_at(const Contacts& contacts) {
    const lm::ScopedStage stage(system.exec().observer(), lm::stage::update,
                                system.pass_over_pairs());
    trial_ = sum_forces(contacts, false);
    return trial_.cost;
  }

 private:
  /// Without whole rows, they are those after the step last tried.
  FrictionBalance sum_forces(const Contacts& contacts, bool whole_rows) {
    const ClumpArms arms{system.ids(), system.clumps(!whole_rows).members,
                         whole_rows ? loads_.view() : View<SphereLoad>{}};
    const FrictionBalance sums{system.sum(SumForces<Law>{forces_at(contacts), whole_rows, arms})};
    const Vec3 gravity = loading.gravity;
    const int up = gravity.x != 0 ? 0 : gravity.y != 0 ? 1 : 2;
    if (!system.has_clumps()) return sums;
    return with_clump_sums(system, sums, loading, up,
                           whole_rows ? std::optional(arms.loads) : std::nullopt);
  }

  Forces<Law> forces_at(Contacts contacts) const {
    contacts.sparing_axes = loading.spares_sides ? system.dim() - 1 : 0;
    Law law{};
    if constexpr (std::is_base_of_v<HertzLaw, Law>)
      static_cast<HertzLaw&>(law) = {contacts.weight_per_radius, loading.strain};
    if constexpr (std::is_same_v<Law, GapClosingLaw>) law = {loading.strain};
    return {contacts,       law,         loading_of_rows(system, loading), system.contacts().grains,
            system.radii(), system.ids()};
  }

  lm::Buffer<SphereLoad> loads_{system.exec()};
};

template <class Objective, class Form>
class SparseModel final : public Objective {
 public:
  template <class... Settings>
  SparseModel(ParticleSystem& modelled, bool has_loads, const Settings&... settings)
      : Objective(modelled, settings...),
        solver_(system.exec(), system.count(), has_loads && !system.has_clumps()) {
    if (system.has_clumps()) {
      clumps_.emplace(system, false);
    } else {
      system.bodies().attach("momentum", solver_.momentum());
    }
    // Hertz's contacts differ widely in stiffness, and the stiffest line up in chains.
    if constexpr (std::is_base_of_v<LoadedModel, Objective>)
      solver_.cautious = this->loading.law == LawKind::hertz;
  }
  ~SparseModel() override { system.bodies().detach("momentum"); }

  void refresh_list() override {
    if (this->list_is_due()) solver_.lend_room();
    Objective::refresh_list();
  }

  bool linearize() override {
    refresh_list();
    lm::Executor& exec = system.exec();
    const double pairs = system.pair_count();
    const lm::ScopedStage stage(
        exec.observer(), lm::stage::linearize,
        {.bytes = 2.0 * system.count() * sizeof(Grain) + 2 * pairs * sizeof(typename Form::Term),
         .flops = 60 * pairs});
    if (std::exchange(laid_out_for_, system.list_number()) != system.list_number()) {
      lm::Buffer<std::uint32_t> sizes(exec, system.count());
      lm::for_each(exec, system.count(),
                   MeasureRow{system.contacts(), sizes.view(), system.ghosts()});
      solver_.lay_out(sizes.view(), system.halo());
    }
    const Linearize<decltype(this->energy()), Form> kernel{this->energy(), system.step_bounds(),
                                                           solver_.model(), system.ghosts()};
    run_linearize(exec, kernel);
    if (!clumps_) return true;
    if constexpr (std::is_base_of_v<LoadedModel, Objective>) {
      clumps_->linearize(kernel.model.blocks, this->loading);
    } else {
      clumps_->linearize(kernel.model.blocks, {});
    }
    return true;
  }

  std::optional<lm::Step> solve(double damping) override {
    if constexpr (!Form::grows) {
      if (clumps_)
        return clumps_->solve(solver_, clumps_->groups(), damping, this->next_schedule());
    }
    return solver_.solve(damping, this->next_schedule());
  }
  double trial_cost() override {
    return this->cost_at(clumps_ ? system.move_clumps(*clumps_)
                                 : system.move(solver_.step(), Form::grows));
  }
  void accept() override {
    Objective::accept();
    clumps_ ? clumps_->carry_momentum() : solver_.carry_momentum();
  }
  void reject() override {
    solver_.drop_momentum();
    if (clumps_) clumps_->drop_momentum();
  }

  void exchange(const Archive& archive) override {
    Objective::exchange(archive);
    archive("solver.age", solver_.age);
    archive("solver.cautious", solver_.cautious);
  }

 private:
  using Objective::system;
  lm::SparseStep<Form> solver_;
  std::optional<ClumpSolver> clumps_;
  Index laid_out_for_ = -1;
};

template <class Objective, class Energy>
class DenseModel final : public Objective {
 public:
  template <class... Settings>
  DenseModel(ParticleSystem& modelled, lm::DenseAlgebra& algebra, const Settings&... settings)
      : Objective(modelled, settings...),
        solver_(system.exec(), algebra,
                (system.dim() + (closes_gaps<Energy> ? 1 : 0)) * system.count()) {}

  bool linearize() override {
    this->refresh_list();
    form_jacobian();
    return solver_.form_normal_equations();
  }

  std::optional<lm::Step> solve(double damping) override {
    if (!solver_.solve(damping)) return std::nullopt;
    const lm::ScopedStage stage(system.exec().observer(), lm::stage::step);
    lm::for_each(
        system.exec(), system.count(),
        BoundStep<Energy>{this->energy(), system.step_bounds(), solver_.step(), step_.view()});
    return lm::Step{.predicted_decrease = solver_.predicted_decrease()};
  }

  double trial_cost() override {
    return this->cost_at(system.move(std::as_const(step_).view(), closes_gaps<Energy>));
  }

 private:
  void form_jacobian() {
    lm::Executor& exec = system.exec();
    const Index count = system.count();
    const Energy terms = this->energy();
    lm::ScopedStage stage(exec.observer(), lm::stage::linearize);
    lm::Buffer<std::uint8_t> pinned(exec, closes_gaps<Energy> ? count : 0);
    if constexpr (closes_gaps<Energy>)
      lm::for_each(exec, count, FindPinnedSizes{terms, pinned.view()});
    lm::Buffer<std::uint32_t> first_row(exec, count + 1);
    lm::for_each(exec, count, CountRows<Energy>{terms, first_row.view()});
    solver_.reset(std::max<Index>(lm::lengths_to_starts(exec, first_row.view()), 1));
    const lm::MatrixView jacobian = solver_.jacobian();
    lm::for_each(exec, count,
                 FillJacobian<Energy>{terms, first_row.view(), jacobian, solver_.residuals(),
                                      solver_.scale(), pinned.view()});
    stage.add({.bytes = 8.0 * jacobian.rows * jacobian.columns,
               .flops = (closes_gaps<Energy> ? 40.0 : 30.0) * jacobian.rows});
  }

  using Objective::system;
  lm::DenseStep solver_;
  lm::Buffer<GrainStep> step_{system.exec(), system.count()};
};

template <class Law, class Form>
std::unique_ptr<LoadedModel> sparse_loaded(ParticleSystem& system, const Loading& loading) {
  LM_EXPECT(loading.sizes_are_free() == Form::grows);
  return std::make_unique<SparseModel<LoadObjective<Law>, Form>>(system, loading.gravity != Vec3{},
                                                                 loading);
}

template <class Law>
std::unique_ptr<LoadedModel> of_fixed_sizes(ParticleSystem& system, const Loading& loading) {
  return system.walls().has_mesh()
             ? sparse_loaded<AmongFacets<Law>, lm::CurvedForm>(system, loading)
             : sparse_loaded<Law, lm::CurvedForm>(system, loading);
}

}  // namespace

double OverlapModel::cost_at(const Contacts& contacts) {
  const lm::ScopedStage stage(system.exec().observer(), lm::stage::update,
                              system.pass_over_pairs());
  trial_ = system.sum(SumOverlaps{contacts});
  return trial_.cost;
}

double OverlapModel::deepest_overlap() {
  const lm::ScopedStage stage(system.exec().observer(), lm::stage::update,
                              system.pass_over_pairs());
  return system.sum(FindDeepest{system.contacts(), !system.has_clumps()}).value;
}

lm::SweepSchedule OverlapModel::next_schedule() {
  using Tuning = SweepTuning;
  const int done = std::exchange(steps_, std::min(steps_, Tuning::most_horizon - 1) + 1);
  const bool ending = overlaps_.violations < Tuning::few_overlaps * system.all_bodies();
  return {std::min(Tuning::first_sweeps * (3 + done) / 3, Tuning::most_sweeps),
          (ending ? 1 : Tuning::early_factor) * std::max(Tuning::least_horizon, done)};
}

std::unique_ptr<OverlapModel> overlap_model(ParticleSystem& system, lm::DenseAlgebra* algebra) {
  if (system.has_convex_bodies()) return convex_model(system);
  if (algebra != nullptr)
    return std::make_unique<DenseModel<OverlapModel, OverlapPenalty>>(system, *algebra);
  if (system.all_spheres() < SweepTuning::least_coarse_count)
    return std::make_unique<SparseModel<OverlapModel, lm::FlatForm>>(system, false);
  return std::make_unique<SparseModel<OverlapModel, lm::CoarseForm>>(system, false);
}

std::unique_ptr<LoadedModel> loaded_model(ParticleSystem& system, const Loading& loading,
                                          lm::DenseAlgebra* algebra) {
  if (system.has_convex_bodies()) return convex_model(system, loading);
  if (algebra != nullptr) {
    LM_EXPECT(loading.law == LawKind::gap_closing);
    return std::make_unique<DenseModel<LoadObjective<GapClosingLaw>, GapForces>>(system, *algebra,
                                                                                 loading);
  }
  if (loading.law == LawKind::gap_closing)
    return sparse_loaded<GapClosingLaw, lm::GrowingForm>(system, loading);
  if (loading.law == LawKind::hertz) return of_fixed_sizes<HertzLaw>(system, loading);
  return loading.sizes_are_free() ? sparse_loaded<LinearLaw, lm::GrowingForm>(system, loading)
                                  : of_fixed_sizes<LinearLaw>(system, loading);
}

}  // namespace grainpack
