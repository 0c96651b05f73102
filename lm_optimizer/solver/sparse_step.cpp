#include "lm_optimizer/solver/sparse_step.hpp"

#include <stdexcept>

#include "lm_optimizer/exec/for_each.hpp"
#include "lm_optimizer/solver/sweep_avx2.hpp"

namespace lm {

SparseStep::SparseStep(Executor& exec, Index blocks, Terms kind, bool loaded)
    : exec_(exec),
      kind_(kind),
      further_start_(exec, blocks + 1),
      owner_(exec),
      slice_start_(exec),
      blocks_(exec, blocks),
      terms_(exec),
      coarse_terms_(exec),
      length_(exec),
      loads_(exec, loaded || kind == Terms::growing ? blocks : 0),
      springs_(exec, kind == Terms::growing ? blocks : 0),
      radii_(exec, kind == Terms::turning ? blocks : 0),
      further_pulls_(exec),
      step_(exec, blocks + 1),
      step_before_(exec, blocks + 1) {
  if (kind == Terms::coarse && blocks > CoarseTerm::most_blocks) {
    throw std::length_error("coarse terms cannot tell so many blocks apart");
  }
  drop_momentum();
}

void SparseStep::lay_out(View<const std::uint32_t> capacity) {
  for_each(exec_, blocks_.size(), CountFurtherSegments{capacity, further_start_.view()});
  owner_.reset(lengths_to_starts(exec_, further_start_.view()));
  for_each(exec_, owner_.size(), FindOwner{further_start_.view(), owner_.view()});
  further_pulls_.reset(owner_.size());

  length_.reset(blocks_.size() + owner_.size());
  const Index slices = divide_up(length_.size(), RowLayout::slice_size);
  slice_start_.reset(slices + 1);
  for_each(exec_, slices, MeasureSlice{model().rows, capacity, slice_start_.view()});
  const Index room = lengths_to_starts(exec_, slice_start_.view()) * RowLayout::slice_size;
  terms_.reset(kind_ == Terms::coarse ? 0 : room);
  coarse_terms_.reset(kind_ == Terms::coarse ? room : 0);
}

void SparseStep::lend_room() {
  // The host's memory would go back to the system, and have to be mapped again page by page.
  if (exec_.backend() != Backend::cuda) return;
  terms_ = Buffer<Term>(exec_);
  coarse_terms_ = Buffer<CoarseTerm>(exec_);
}

OneSidedModel SparseStep::model() {
  return {.rows = {.blocks = blocks_.size(),
                   .further_start = further_start_.view(),
                   .owner = owner_.view(),
                   .slice_start = slice_start_.view()},
          .blocks = blocks_.view(),
          .terms = terms_.view(),
          .length = length_.view(),
          .loads = loads_.view(),
          .springs = springs_.view(),
          .radii = radii_.view(),
          .coarse_terms = coarse_terms_.view()};
}

template <Terms Kind>
DecreaseAndTerms SparseStep::sweep(double damping, int sweeps, int memory) {
  if constexpr (Kind == Terms::turning) {
    for_each(exec_, step_.size(), CarryRadii{radii_.view(), step_.view(), step_before_.view()});
  }
  if constexpr (Kind == Terms::coarse) {
    for_each(exec_, blocks_.size(), CarryScales{blocks_.view(), step_.view()});
  }
  for (int done = 0; done < sweeps; ++done) {
    age_ = std::min(age_, memory);
    const ModelAtStep<Kind> at{model(), step_.view()};
    for_each(exec_, owner_.size(), PullOfFurtherSegments<Kind>{at, further_pulls_.view()});
    const Sweep<Kind> kernel{.at = at,
                             .further_pulls = further_pulls_.view(),
                             .next = step_before_.view(),
                             .damping = static_cast<float>(damping),
                             .momentum = age_ / (age_ + 2.0F),
                             .gain = cautious_ ? Sweep<Kind>::safe_gain : Sweep<Kind>::bold_gain};
    if (exec_.backend() != Backend::cuda && has_avx2()) {
      for_each_chunk(exec_.threads(), blocks_.size(),
                     [&](Index, Index first, Index last) { sweep_with_avx2(kernel, first, last); });
    } else {
      for_each(exec_, blocks_.size(), kernel);
    }
    step_.swap(step_before_);
    ++age_;
  }
  return reduce(exec_, length_.size(), PredictDecrease<Kind>{{model(), step_.view()}});
}

Step SparseStep::solve(double damping, int sweeps, int memory) {
  ScopedStage stage(exec_.observer(), stage::step);
  const bool from_rest = age_ == 0;
  const auto [decrease, terms] =
      kind_ == Terms::linear    ? sweep<Terms::linear>(damping, sweeps, memory)
      : kind_ == Terms::coarse  ? sweep<Terms::coarse>(damping, sweeps, memory)
      : kind_ == Terms::growing ? sweep<Terms::growing>(damping, sweeps, memory)
                                : sweep<Terms::turning>(damping, sweeps, memory);

  // Without momentum to blame, a rise in the model's cost means that the sweeps are unstable.
  if (from_rest && decrease < 0) be_cautious();

  constexpr double block_bytes = 3 * sizeof(Displacement) + sizeof(Block) + 1;
  const double term_bytes = kind_ == Terms::coarse ? sizeof(CoarseTerm) : sizeof(Term);
  const double bytes = terms * term_bytes + blocks_.size() * block_bytes +
                       loads_.size() * sizeof(Load) + springs_.size() * sizeof(Spring);
  stage.add({.bytes = (sweeps + 1.0) * bytes,
             .flops = (sweeps + 1.0) * (terms * 20.0 + blocks_.size() * 40.0)});
  return {.predicted_decrease = decrease, .inner_iterations = sweeps};
}

void SparseStep::carry_momentum() {
  const ScopedStage stage(
      exec_.observer(), stage::update,
      {.bytes = 4.0 * blocks_.size() * sizeof(Displacement), .flops = 4.0 * blocks_.size()});
  for_each(exec_, blocks_.size(), CarryMomentum{step_.view(), step_before_.view()});
}

void SparseStep::drop_momentum() {
  step_.zero();
  step_before_.zero();
  age_ = 0;
}

void SparseStep::reorder(View<const std::uint32_t> order) {
  // Between steps, `step_before_` holds all the state, so `step_` serves as scratch.
  for_each(exec_, blocks_.size(), Gather<Displacement>{order, step_before_.view(), step_.view()});
  step_.swap(step_before_);
  step_.zero();
}

SparseStep::Carried SparseStep::carried() const {
  Carried carried{step_before_.to_host(), age_, cautious_};
  carried.momentum.resize(blocks_.size());
  return carried;
}

void SparseStep::resume(const Carried& carried) {
  drop_momentum();
  exec_.copy(step_before_.data(), carried.momentum.data(),
             carried.momentum.size() * sizeof(Displacement));
  age_ = carried.age;
  cautious_ = carried.cautious;
}

}  // namespace lm
