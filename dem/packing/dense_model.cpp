#include "dem/packing/dense_model.hpp"

#include "dem/packing/dense_kernels.hpp"
#include "lm_optimizer/exec/for_each.hpp"
#include "lm_optimizer/exec/offsets.hpp"
#include "lm_optimizer/solver/dense_step.hpp"

namespace grainpack {
namespace {

class DenseModel final : public BedModel {
 public:
  DenseModel(Bed& bed, lm::DenseAlgebra& algebra)
      : bed_(bed),
        solver_(bed.exec(), algebra, bed.dim() * bed.count()),
        first_row_(bed.exec(), bed.count() + 1),
        step_(bed.exec(), bed.count()) {}

  double cost() override { return bed_.evaluate().cost; }
  bool solved() const override { return bed_.overlaps().violations == 0; }

  bool linearize() override {
    bed_.refresh_list();
    form_jacobian();
    return solver_.form_normal_equations();
  }

  std::optional<lm::Step> solve(double damping) override {
    if (!solver_.solve(damping)) return std::nullopt;
    const lm::ScopedStage stage(bed_.exec().observer(), lm::stage::step);
    lm::for_each(bed_.exec(), bed_.count(),
                 BoundStep{bed_.residuals(), bed_.step_bounds(), solver_.step(), step_.view()});
    return lm::Step{.predicted_decrease = solver_.predicted_decrease()};
  }

  double trial_cost() override { return bed_.try_step<GrainStep>(step_.view()); }
  void accept() override { bed_.accept(); }

 private:
  void form_jacobian() {
    lm::Executor& exec = bed_.exec();
    lm::ScopedStage stage(exec.observer(), lm::stage::linearize);
    lm::for_each(exec, bed_.count(), CountOverlaps{bed_.residuals(), first_row_.view()});
    solver_.reset(std::max<Index>(lm::lengths_to_starts(exec, first_row_.view()), 1));
    const lm::MatrixView jacobian = solver_.jacobian();
    lm::for_each(exec, bed_.count(),
                 LinearizeDense{.residuals = bed_.residuals(),
                                .first_row = first_row_.view(),
                                .jacobian = jacobian,
                                .values = solver_.residuals(),
                                .scale = solver_.scale()});
    stage.add({.bytes = 8.0 * jacobian.rows * jacobian.columns, .flops = 30.0 * jacobian.rows});
  }

  Bed& bed_;
  lm::DenseStep solver_;
  lm::Buffer<std::uint32_t> first_row_;
  lm::Buffer<GrainStep> step_;
};

}  // namespace

std::unique_ptr<BedModel> dense_model(Bed& bed, lm::DenseAlgebra& algebra) {
  return std::make_unique<DenseModel>(bed, algebra);
}

}  // namespace grainpack
