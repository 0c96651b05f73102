#include "dem/packing/loaded/dense_loaded_kernels.hpp"
#include "dem/packing/loaded/loaded_model.hpp"
#include "lm_optimizer/exec/for_each.hpp"
#include "lm_optimizer/exec/offsets.hpp"
#include "lm_optimizer/solver/dense_step.hpp"

namespace grainpack {
namespace {

class DenseLoadedModel final : public LoadedModel {
 public:
  DenseLoadedModel(Bed& grains, const Loading& start, lm::DenseAlgebra& algebra)
      : LoadedModel(grains, start),
        solver_(grains.exec(), algebra, (grains.dim() + 1) * grains.count()),
        pinned_(grains.exec(), grains.count()),
        first_row_(grains.exec(), grains.count() + 1),
        step_(grains.exec(), grains.count()) {}

  /// The classic step is blind to pairs that are far apart, and needs damping like their pull.
  double least_damping() const override { return loading.strain; }

  bool linearize() override {
    form_jacobian();
    return solver_.form_normal_equations();
  }

  std::optional<lm::Step> solve(double damping) override {
    if (!solver_.solve(damping)) return std::nullopt;
    const lm::ScopedStage stage(bed().exec().observer(), lm::stage::step);
    lm::for_each(bed().exec(), bed().count(),
                 BoundLoadedStep{forces(), bed().step_bounds(), solver_.step(), step_.view()});
    return lm::Step{.predicted_decrease = solver_.predicted_decrease()};
  }

  double trial_cost() override { return weigh_trial(bed().move<GrainStep>(step_.view(), true)); }

 private:
  void form_jacobian() {
    lm::Executor& exec = bed().exec();
    const Index count = bed().count();
    lm::ScopedStage stage(exec.observer(), lm::stage::linearize);
    lm::for_each(exec, count, FindPinnedSizes{forces(), pinned_.view()});
    lm::for_each(exec, count, CountInteractions{forces(), first_row_.view()});
    solver_.reset(std::max<Index>(lm::lengths_to_starts(exec, first_row_.view()), 1));
    const lm::MatrixView jacobian = solver_.jacobian();
    lm::for_each(exec, count,
                 LinearizeDenseLoaded{.forces = forces(),
                                      .pinned = pinned_.view(),
                                      .first_row = first_row_.view(),
                                      .jacobian = jacobian,
                                      .values = solver_.residuals(),
                                      .scale = solver_.scale()});
    stage.add({.bytes = 8.0 * jacobian.rows * jacobian.columns, .flops = 40.0 * jacobian.rows});
  }

  lm::DenseStep solver_;
  lm::Buffer<std::uint8_t> pinned_;
  lm::Buffer<std::uint32_t> first_row_;
  lm::Buffer<GrainStep> step_;
};

}  // namespace

std::unique_ptr<LoadedModel> dense_loaded_model(Bed& bed, const Loading& loading,
                                                lm::DenseAlgebra& algebra) {
  return std::make_unique<DenseLoadedModel>(bed, loading, algebra);
}

}  // namespace grainpack
