#include "lm_optimizer/sparse/coulomb_step.hpp"

namespace lm {

CoulombStep::CoulombStep(Executor& exec, Index blocks, int kinds)
    : exec_(exec), grounds_(std::max(kinds, 1)) {
  make_room_for(blocks);
}

void CoulombStep::make_room_for(Index blocks) {
  blocks_.reset(blocks);
  step_.reset(blocks + grounds_);
  if (step_before_.size() != step_.size()) step_before_.resize(step_.size());
  pulled_.reset(blocks);
  pulled_.zero();
}

void CoulombStep::lay_out(View<const std::uint32_t> capacity, Halo* halo) {
  if (capacity.size != blocks_.size()) make_room_for(capacity.size);
  halo_ = halo;
  terms_.reset(rows_.lay_out(capacity));
  length_.reset(rows_.view().segments());
  further_pulls_.reset(rows_.view().owner.size);
}

void CoulombStep::lend_room() {
  if (exec_.backend() == Backend::cuda) terms_ = Buffer<CoulombTerm>(exec_);
}

CoulombModel CoulombStep::model() {
  return {rows_.view(), terms_.view(), length_.view(), blocks_.view()};
}

CoulombSweep CoulombStep::prepare_sweep(const CoulombLaw& law, SweepSchedule schedule, int done) {
  CoulombModelAtStep at{model(), law, step_.view()};
  const float still_to_come = 1 - static_cast<float>(done) / static_cast<float>(schedule.sweeps);
  Shift::add<float>(at.law.overlap_strain, law.overlap_strain, -still_to_come);
  Shift::add<float>(at.law.slip_strain, law.slip_strain, -still_to_come);
  for_each(exec_, further_pulls_.size(), WrenchOfFurtherSegments{at, further_pulls_.view()});
  // The first sweep has no last pull, so that none has to be kept between steps.
  return {at,
          further_pulls_.view(),
          step_before_.view(),
          schedule.momentum_horizon / (schedule.momentum_horizon + 2.0F),
          pulled_.view(),
          done == 0 ? 0 : CoulombSweep::usual_damping};
}

void CoulombStep::solve(const CoulombLaw& law, SweepSchedule schedule, Index terms) {
  LM_EXPECT(schedule.sweeps > 0 && length_.size() >= blocks_.size());
  constexpr double block_bytes = 5 * sizeof(Ball) + sizeof(BallBlock) + 1;
  const ScopedStage stage(exec_.observer(), stage::step,
                          {.bytes = schedule.sweeps * (1.0 * terms * sizeof(CoulombTerm) +
                                                       blocks_.size() * block_bytes),
                           .flops = schedule.sweeps * (terms * 125.0 + blocks_.size() * 50.0)});
  for_each(exec_, step_.size(), PrimeBalls{blocks_.view(), step_.view(), step_before_.view()});
  for (int done = 0; done < schedule.sweeps; ++done) {
    run_sweep(exec_, blocks_.size(), prepare_sweep(law, schedule, done));
    step_.swap(step_before_);
    if (halo_ != nullptr) halo_->update(step_.view());
  }
  for_each(exec_, blocks_.size(), CarrySpin{step_.view(), step_before_.view()});
}

}  // namespace lm
