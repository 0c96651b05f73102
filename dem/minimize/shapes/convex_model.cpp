// The terms of convex bodies know nothing of how their surfaces curve, so a turn may bring another
// point into contact. The model is then no upper bound of the cost, as that of spheres is. So turns
// have a trust region of their own, and a step is kept even if the cost rises somewhat, as in
// Grippo, Lampariello and Lucidi's nonmonotone search (1986).
#include "dem/minimize/shapes/convex_model.hpp"

#include "dem/minimize/shapes/convex_kernels.hpp"
#include "lm_optimizer/sparse/point_step.hpp"

namespace grainpack {
namespace {

/// These change the speed, and never the validity of a bed.
struct ConvexTuning {
  /// The limit of a turn takes the first factor if a step's error is too large, and the second if
  /// it is under half of that.
  static constexpr double shrinking = 0.6;
  static constexpr double growing = 1.3;
  /// In radians.
  static constexpr double least_turn = 1e-4;
  static constexpr double most_turn = 0.5;
  /// The linear model's reach follows the last step, as for spheres. In thin radii.
  static constexpr double near_per_step = 2.4;
  static constexpr double least_near = 0.045;
  static constexpr double most_near = 0.33;
  /// Over the largest lever. A body that is round about an axis has no lever there.
  static constexpr double least_lever_share = 0.15;
  /// In equivalent radii, for a body that is nearly a sphere.
  static constexpr double least_lever = 0.02;
};

ConvexMeasures convex_measures(const GrainShape& shape) {
  // A spiral of even directions (Fibonacci's).
  constexpr int directions = 500;
  Vec3 squares;
  for (int k = 0; k < directions; ++k) {
    const double z = (2 * k + 1.0) / directions - 1;
    const double angle = k * std::numbers::pi * (3 - std::sqrt(5.0));
    const Vec3 n{std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
    const Vec3 moment = rotate(inverse(shape.principal), cross(shape.farthest(n), n));
    for (int axis = 0; axis < 3; ++axis)
      squares[axis] += 3.0 / directions * moment[axis] * moment[axis];
  }
  const double largest =
      std::max(std::sqrt(std::max({squares.x, squares.y, squares.z})), ConvexTuning::least_lever);
  ConvexMeasures measures{shape.thin_radius, shape.bounding_radius, shape.principal, {}, largest};
  for (int axis = 0; axis < 3; ++axis) {
    const double lever = std::sqrt(squares[axis]);
    measures.levers[axis] =
        lever < 1e-6 ? largest : std::max(lever, ConvexTuning::least_lever_share * largest);
    measures.least_lever = std::min(measures.least_lever, measures.levers[axis]);
  }
  return measures;
}

template <class Objective>
class ConvexModel : public Objective {
 public:
  /// A step is kept unless it raises the cost by the factor `most_rise`.
  template <class... Settings>
  ConvexModel(ParticleSystem& modelled, double most_rise, const Settings&... settings)
      : Objective(modelled, settings...),
        most_rise_(most_rise),
        table_(system.convex()),
        measures_(convex_measures(*system.shape())),
        solver_(system.exec(), system.count()),
        later_rows_(system.exec()) {
    system.bodies().attach("momentum", solver_.momentum());
  }
  ~ConvexModel() override { system.bodies().detach("momentum"); }

  void evaluate() final {
    now_ = approach_all(bodies());
    resume();
  }
  /// Another search would change the contacts, so this only sums them.
  void resume() override = 0;
  /// What a step must get under.
  double cost() final { return most_rise_ * now_.cost; }

  void refresh_list() override {
    if (!system.list_is_due()) return;
    system.build_list();
    approach_pairs(bodies(), true);
  }

  bool linearize() override {
    refresh_list();
    lm::Executor& exec = system.exec();
    const lm::ScopedStage stage(exec.observer(), lm::stage::linearize,
                                {.bytes = 2.0 * system.pair_count() * sizeof(ConvexContact),
                                 .flops = 300.0 * system.pair_count()});
    const ConvexBodies all = bodies();
    const ConvexRows rows = this->rows();
    lm::Buffer<std::uint32_t> capacity(exec, system.count());
    lm::for_each(exec, system.count(), CountPoints{rows, all.contacts.wall_count, capacity.view()});
    solver_.lay_out(capacity.view());
    StepBounds bounds = system.step_bounds();
    bounds.near = near_ * measures_.thin_radius / measures_.bounding_radius;
    lm::for_each(exec, system.count(),
                 LinearizeConvex{all, rows, bounds, most_turn_, solver_.model()});
    is_linearized_ = true;
    return true;
  }

  std::optional<lm::Step> solve(double damping) override {
    // A step that was rejected has still taught the contacts new points.
    if (!std::exchange(is_linearized_, false)) {
      evaluate();
      linearize();
      is_linearized_ = false;
    }
    const lm::SweepSchedule planned = sweeps();
    forecast_ = solver_.solve(damping, planned);
    return lm::Step{.predicted_decrease = cost() - forecast_.cost,
                    .inner_iterations = planned.sweeps};
  }

  double trial_cost() override {
    using Tuning = ConvexTuning;
    const double step = std::sqrt(forecast_.squared_steps / system.count()) *
                        measures_.least_lever / measures_.thin_radius;
    near_ = std::clamp(Tuning::near_per_step * step, Tuning::least_near, Tuning::most_near);
    ConvexBodies moved = bodies();
    lm::for_each(system.exec(), system.count(),
                 TurnConvexBodies{moved, solver_.step(), table_.trial_orientations.view()});
    moved.contacts = system.move(solver_.step(), false);
    moved.orientations = table_.trial_orientations.view();
    tried_ = approach_all(moved);
    const double error = tried_.cost - forecast_.cost;
    const double allowed = allowed_error(now_.cost, std::abs(now_.cost - forecast_.cost));
    most_turn_ *= error > allowed ? Tuning::shrinking : error < allowed / 2 ? Tuning::growing : 1;
    most_turn_ = std::clamp(most_turn_, Tuning::least_turn, Tuning::most_turn);
    return tried_.cost;
  }

  void accept() override {
    system.accept();
    solver_.carry_momentum();
    now_ = tried_;
    resume();
  }
  void reject() override {
    solver_.drop_momentum();
    solver_.age = 0;
  }

  void exchange(const Archive& archive) override {
    Objective::exchange(archive);
    archive("solver.age", solver_.age);
    archive("convex.near", near_);
    archive("convex.most_turn", most_turn_);
    archive("convex.cost", now_.cost);
    archive("convex.virial", now_.virial);
    archive("convex.violations", now_.violations);
    archive("convex.deepest", now_.deepest);
  }

 protected:
  using Objective::system;

  virtual lm::SweepSchedule sweeps() = 0;
  /// By how much a step's cost may exceed the model's, which foresaw this change.
  virtual double allowed_error(double cost, double change) const = 0;
  /// As in `ConvexBodies`.
  virtual double depth() const = 0;
  const ConvexOverlaps& now() const { return now_; }

  ConvexRows rows() {
    const PairList pairs = system.contacts().pairs;
    if (std::exchange(listed_for_, system.list_number()) != system.list_number()) {
      later_rows_.reset(pairs.later.entries.size);
      lm::for_each(system.exec(), system.count(),
                   FindLaterRows{pairs, records(), later_rows_.view()});
    }
    return {pairs, records(), later_rows_.view(), table_.contacts.view()};
  }

  ConvexBodies bodies() const {
    const GrainShape& shape = *system.shape();
    return {system.contacts(),
            system.ids(),
            table_.orientations.view(),
            {shape.kind, shape.half_axes, table_.corners.view()},
            measures_,
            table_.radii.view(),
            system.common_size_factor(),
            near_,
            depth()};
  }

 private:
  View<const ContactRecord> records() { return system.contact_table().view(system.tags()).records; }

  ConvexOverlaps approach_pairs(const ConvexBodies& at, bool only_new) {
    // A search takes about ten points of support, and half of the pairs need none.
    const lm::ScopedStage stage(system.exec().observer(), lm::stage::update,
                                {.bytes = 1.0 * system.pair_count() * sizeof(ConvexContact),
                                 .flops = (only_new ? 20.0 : 1200.0) * system.pair_count()});
    return lm::reduce(system.exec(), system.pair_count(),
                      ApproachPairs{at, records(), table_.contacts.view(), only_new});
  }

  ConvexOverlaps approach_all(const ConvexBodies& at) {
    ConvexOverlaps sum = approach_pairs(at, false);
    const lm::ScopedStage stage(system.exec().observer(), lm::stage::update);
    sum += lm::reduce(system.exec(), system.count(), SumWallOverlaps{at});
    return sum;
  }

  double most_rise_;
  ConvexTable& table_;
  ConvexMeasures measures_;
  lm::PointStep solver_;
  lm::Buffer<std::uint32_t> later_rows_;
  Index listed_for_ = -1;
  bool is_linearized_ = false;
  lm::PointForecast forecast_;
  double near_ = ConvexTuning::most_near;
  double most_turn_ = ConvexTuning::most_turn;
  ConvexOverlaps now_;
  ConvexOverlaps tried_;
};

class ConvexOverlapModel final : public ConvexModel<OverlapModel> {
 public:
  /// Bold steps get bodies apart soonest.
  explicit ConvexOverlapModel(ParticleSystem& modelled) : ConvexModel(modelled, 2) {}

  void resume() override { overlaps_ = now(); }
  double deepest_overlap() override { return now().deepest; }

 private:
  lm::SweepSchedule sweeps() override { return next_schedule(); }
  double allowed_error(double cost, double /*change*/) const override { return 0.3 * cost; }
  double depth() const override { return system.inflation(); }
};

class PressedEllipsoids final : public ConvexModel<LoadedModel> {
 public:
  /// Bold steps would keep the bodies rocking.
  PressedEllipsoids(ParticleSystem& modelled, const Loading& start)
      : ConvexModel(modelled, 1.02, start) {}

  void resume() override {
    const ConvexRows near = rows();
    const lm::ScopedStage stage(system.exec().observer(), lm::stage::update);
    const FrictionBalance sums =
        lm::reduce(system.exec(), system.count(), SumConvexForces{bodies(), near, loading.strain});
    balance_ = sums;
    unbalanced_ = sums.unbalanced(system.count());
  }

 private:
  lm::SweepSchedule sweeps() override { return schedule; }
  /// A body that rocks between two turns of equal cost errs by all of the change.
  double allowed_error(double cost, double change) const override {
    return std::min(0.02 * cost, 0.7 * change + 1e-6 * cost);
  }
  /// The forces must be found to well within the balance that they are to reach.
  double depth() const override { return loading.strain / 50; }
};

}  // namespace

std::unique_ptr<OverlapModel> convex_model(ParticleSystem& system) {
  return std::make_unique<ConvexOverlapModel>(system);
}

std::unique_ptr<LoadedModel> convex_model(ParticleSystem& system, const Loading& loading) {
  LM_EXPECT(system.shape()->kind == ShapeKind::ellipsoid && loading.law == LawKind::linear);
  return std::make_unique<PressedEllipsoids>(system, loading);
}

}  // namespace grainpack
