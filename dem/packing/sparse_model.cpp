#include "dem/packing/sparse_model.hpp"

#include "lm_optimizer/exec/for_each.hpp"
#include "lm_optimizer/solver/sparse_step.hpp"

namespace grainpack {
namespace {

class SparseModel final : public lm::Model {
 public:
  explicit SparseModel(Bed& bed) : bed_(bed), solver_(bed.exec(), bed.count()) {}

  double cost() override { return bed_.evaluate().cost; }
  bool solved() const override { return bed_.overlaps().violations == 0; }

  bool linearize() override {
    const bool reordered = bed_.refresh_list();
    lm::Executor& exec = bed_.exec();
    const lm::ScopedStage stage(
        exec.observer(), lm::stage::linearize,
        {.bytes = 2.0 * bed_.count() * sizeof(Grain) + 2.0 * bed_.pair_count() * sizeof(lm::Term),
         .flops = 60.0 * bed_.pair_count()});
    if (reordered) solver_.reorder(bed_.order());
    if (reordered || steps_ == 0) {
      lm::Buffer<std::uint32_t> sizes(exec, bed_.count());
      lm::for_each(exec, bed_.count(), MeasureRow{bed_.residuals(), sizes.view()});
      solver_.lay_out(sizes.view());
    }
    const lm::OneSidedModel model = solver_.model();
    lm::for_each(exec, model.rows.segments(),
                 LinearizeSparse{bed_.residuals(), bed_.step_bounds(), model});
    return true;
  }

  std::optional<lm::Step> solve(double damping) override {
    // Early steps reach their bounds within a few sweeps.
    const int sweeps = std::min(4 + 2 * steps_++, 40);
    // Momentum carries the bed towards the solution, but at the end it only keeps grains colliding.
    const bool ending = bed_.overlaps().violations < 0.1 * bed_.count();
    return ending ? solver_.solve(damping, std::min(sweeps, 20), 30)
                  : solver_.solve(damping, sweeps, 150);
  }

  double trial_cost() override { return bed_.try_step(solver_.step()); }

  void accept() override {
    bed_.accept();
    solver_.carry_momentum();
  }

  void reject() override { solver_.drop_momentum(); }

 private:
  Bed& bed_;
  lm::SparseStep solver_;
  int steps_ = 0;
};

}  // namespace

std::unique_ptr<lm::Model> sparse_model(Bed& bed) { return std::make_unique<SparseModel>(bed); }

}  // namespace grainpack
