#include "dem/packing/sparse_model.hpp"

#include "dem/packing/momentum.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

/// A smaller bed has no need to save time or memory, and may have to fit its container to a hair.
constexpr Index least_coarse_count = 2000;

class SparseModel final : public BedModel {
 public:
  explicit SparseModel(Bed& bed)
      : bed_(bed),
        coarse_(bed.count() >= least_coarse_count),
        solver_(bed.exec(), bed.count(), coarse_ ? lm::Terms::coarse : lm::Terms::linear) {}

  double cost() override { return bed_.evaluate().cost; }
  bool solved() const override { return bed_.overlaps().violations == 0; }

  bool linearize() override {
    if (bed_.list_is_due()) solver_.lend_room();
    const bool reordered = bed_.refresh_list();
    lm::Executor& exec = bed_.exec();
    const lm::ScopedStage stage(exec.observer(), lm::stage::linearize,
                                linearizing_work(bed_, coarse_));
    if (reordered) solver_.reorder(bed_.order());
    if (reordered || steps_ == 0) lay_out_rows(bed_, solver_);
    const lm::OneSidedModel model = solver_.model();
    if (coarse_) {
      lm::for_each(exec, model.rows.segments(),
                   LinearizeCoarse{bed_.residuals(), bed_.step_bounds(), model});
    } else {
      lm::for_each(exec, model.rows.segments(),
                   LinearizeSparse{bed_.residuals(), bed_.step_bounds(), model});
    }
    return true;
  }

  std::optional<lm::Step> solve(double damping) override {
    // Early steps reach their bounds within a few sweeps.
    const int sweeps = std::min(4 + 4 * steps_ / 3, 32);
    // Momentum carries the bed towards the solution, but at the end it only keeps grains
    // colliding. The longer a bed takes, the softer it is, and the more momentum it needs.
    const bool ending = bed_.overlaps().violations < 0.8 * bed_.count();
    const int memory = (ending ? 1 : 5) * std::max(40, steps_);
    steps_ = std::min(steps_ + 1, 200);
    return solver_.solve(damping, sweeps, memory);
  }

  double trial_cost() override { return bed_.try_step(solver_.step()); }

  void accept() override {
    bed_.accept();
    solver_.carry_momentum();
  }

  void reject() override { solver_.drop_momentum(); }

  void save(Checkpoint& checkpoint) const override {
    save_momentum(solver_, checkpoint);
    checkpoint.values.put("solver.steps", steps_);
  }

  void restore(const Checkpoint& checkpoint) override {
    restore_momentum(solver_, checkpoint, bed_);
    checkpoint.values.get("solver.steps", steps_);
    lay_out_rows(bed_, solver_);
  }

 private:
  Bed& bed_;
  bool coarse_;
  lm::SparseStep solver_;
  int steps_ = 0;
};

}  // namespace

void lay_out_rows(const Bed& bed, lm::SparseStep& solver) {
  lm::Buffer<std::uint32_t> sizes(bed.exec(), bed.count());
  lm::for_each(bed.exec(), bed.count(), MeasureRow{bed.residuals(), sizes.view()});
  solver.lay_out(sizes.view());
}

lm::Work linearizing_work(const Bed& bed, bool coarse) {
  const double term_bytes = coarse ? sizeof(lm::CoarseTerm) : sizeof(lm::Term);
  return {.bytes = 2.0 * bed.count() * sizeof(Grain) + 2.0 * bed.pair_count() * term_bytes,
          .flops = 60.0 * bed.pair_count()};
}

std::unique_ptr<BedModel> sparse_model(Bed& bed) { return std::make_unique<SparseModel>(bed); }

}  // namespace grainpack
