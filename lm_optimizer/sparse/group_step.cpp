#include "lm_optimizer/sparse/group_step.hpp"

namespace lm {
namespace {

template <class Record>
View<Record> room_for(Buffer<float>& numbers, Index records) {
  numbers.reset(records * Index{sizeof(Record) / sizeof(float)});
  return {reinterpret_cast<Record*>(numbers.data()), records};
}

}  // namespace

Twists::Twists(Executor& exec, Index bodies)
    : exec_(exec), blocks_(exec, bodies), step_(exec, bodies + 1), step_before_(exec, bodies + 1) {
  drop_momentum();
}

void Twists::carry_momentum() {
  const ScopedStage stage(
      exec_.observer(), stage::update,
      {.bytes = 5.0 * blocks_.size() * sizeof(Twist), .flops = 6.0 * blocks_.size()});
  for_each(exec_, blocks_.size(), CarryTwist{blocks_.view(), step_.view(), step_before_.view()});
}

void Twists::drop_momentum() {
  step_.zero();
  step_before_.zero();
}

void GroupStep::take_groups(Index count, Halo& halo) {
  halo_ = &halo;
  if (count == blocks_.size()) return;
  blocks_.reset(count);
  step_.reset(count + 1);
  step_.zero();
}

template <class Form>
Step GroupStep::solve(SparseStep<Form>& single, const Groups& groups, double damping,
                      SweepSchedule schedule) {
  const Index count = single.blocks_.size();
  LM_EXPECT(damping >= 0 && count <= groups.members.size &&
            groups.members.size == blocks_.size() * groups.members_each);
  ScopedStage stage(exec_.observer(), stage::step);
  const bool from_rest = single.age == 0;
  const View<Pull<Form>> pulls = room_for<Pull<Form>>(pulls_, count);
  const auto nodes = single.step_.view();
  single.step_.zero();
  for_each(exec_, nodes.size, PrimeNodes<Form>{single.model(), nodes, nodes});
  const ModelAtStep<Form> at{single.model(), nodes};
  for (int done = 0; done < schedule.sweeps; ++done, ++single.age) {
    single.age = std::min(single.age, schedule.momentum_horizon);
    const auto further = single.further_pulls_.view();
    for_each(exec_, further.size, PullOfFurtherSegments<Form>{at, further});
    run_sweep(exec_, count, PullOnMembers<Form>{{at, further}, pulls});
    const TwistUpdate update{static_cast<float>(damping), single.age / (single.age + 2.0F),
                             single.cautious ? TwistUpdate::safe_gain : TwistUpdate::bold_gain};
    run_sweep(
        exec_, blocks_.size(),
        SweepGroups<Form>{
            {groups, blocks_.view(), step_.view(), step_before_.view()}, pulls, nodes, update});
    step_.swap(step_before_);
    if (halo_ != nullptr) single.halo_->update(nodes);
  }
  if (halo_ != nullptr) halo_->update(step_.view());
  auto [decrease, terms] = predict_decrease(exec_, at);
  if (halo_ != nullptr) decrease = halo_->processes().sum(decrease);
  decrease += sum_over(exec_, halo_, blocks_.size(), WorkOfLoads{blocks_.view(), step_.view()});
  if (from_rest && decrease < 0) single.cautious = true;

  constexpr double member_bytes = 3 * sizeof(*nodes.data) + 2 * sizeof(Pull<Form>) + sizeof(Member);
  const double passes = schedule.sweeps + 1;
  stage.add({.bytes = passes * (1.0 * terms * sizeof(typename Form::Term) + count * member_bytes +
                                4.0 * blocks_.size() * sizeof(Twist)),
             .flops = passes * (terms * 20.0 + count * 60.0 + blocks_.size() * 70.0)});
  return {.predicted_decrease = decrease, .inner_iterations = schedule.sweeps};
}

#define LM_GROUP_STEP(Form) \
  template Step GroupStep::solve(SparseStep<Form>&, const Groups&, double, SweepSchedule);
LM_GROUP_FORMULATIONS(LM_GROUP_STEP)

void GroupStep::solve(CoulombStep& single, const Groups& groups, const CoulombLaw& law,
                      SweepSchedule schedule, Index terms) {
  const Index count = single.blocks_.size();
  LM_EXPECT(schedule.sweeps > 0 && count <= groups.members.size &&
            groups.members.size == blocks_.size() * groups.members_each);
  constexpr double member_bytes = 3 * sizeof(Ball) + 2 * sizeof(Wrench<float>) + sizeof(Member);
  const ScopedStage stage(
      exec_.observer(), stage::step,
      {.bytes = schedule.sweeps * (1.0 * terms * sizeof(CoulombTerm) + count * member_bytes +
                                   6.0 * blocks_.size() * sizeof(Twist)),
       .flops = schedule.sweeps * (terms * 125.0 + count * 75.0 + blocks_.size() * 80.0)});
  const View<Wrench<float>> pulls = room_for<Wrench<float>>(pulls_, count);
  const View<Ball> balls = single.step_.view();
  if (pulled_.size() != blocks_.size()) pulled_.resize(blocks_.size());
  for_each(exec_, balls.size, PrimeBalls{single.blocks_.view(), balls, balls});
  for (int done = 0; done < schedule.sweeps; ++done) {
    const CoulombSweep sweep = single.prepare_sweep(law, schedule, done);
    run_sweep(exec_, count, WrenchOnMembers{sweep, pulls});
    const float reached = static_cast<float>(done + 1) / static_cast<float>(schedule.sweeps);
    for_each(exec_, blocks_.size(),
             SweepCoulombGroups{{groups, blocks_.view(), step_.view(), step_before_.view()},
                                sweep,
                                pulls,
                                balls,
                                pulled_.view(),
                                times(reached, law.overlap_strain)});
    step_.swap(step_before_);
    if (halo_ != nullptr) single.halo_->update(balls);
  }
  if (halo_ != nullptr) halo_->update(step_.view());
}

}  // namespace lm
