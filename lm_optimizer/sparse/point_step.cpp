#include "lm_optimizer/sparse/point_step.hpp"

namespace lm {

PointForecast PointStep::solve(double damping, SweepSchedule schedule) {
  LM_EXPECT(damping >= 0);
  ScopedStage stage(exec_.observer(), stage::step);
  // The bodies may have been reordered, which leaves anything in the ground's place.
  exec_.zero(step_before_.data() + blocks_.size(), sizeof(Twist));
  step_.zero();
  for (int done = 0; done < schedule.sweeps; ++done, ++age) {
    age = std::min(age, schedule.momentum_horizon);
    const TwistUpdate update{static_cast<float>(damping), age / (age + 2.0F),
                             TwistUpdate::bold_gain};
    for_each(exec_, blocks_.size(),
             SweepPoints{model(), step_.view(), step_before_.view(), update});
    step_.swap(step_before_);
  }
  const PointForecast forecast =
      reduce(exec_, blocks_.size(), ForecastPoints{model(), step_.view()});
  const double passes = schedule.sweeps + 1;
  stage.add({.bytes = passes * (1.0 * forecast.terms * sizeof(PointTerm) +
                                4.0 * blocks_.size() * sizeof(Twist)),
             .flops = passes * (forecast.terms * 46.0 + blocks_.size() * 70.0)});
  return forecast;
}

}  // namespace lm
