#include "dem/packing/attempt.hpp"

#include <fmt/core.h>

#include <limits>
#include <numeric>

#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/packing/dense_model.hpp"
#include "dem/packing/sparse_model.hpp"

namespace grainpack {

namespace {

/// Those that rest on estimates, which another version may make otherwise.
template <class Planned, class Visit>
void for_each_estimate(Planned& plan, Visit visit) {
  visit("plan.start_scale", plan.start_scale);
  visit("plan.high_x", plan.container.bounds.high.x);
  visit("plan.high_y", plan.container.bounds.high.y);
  visit("plan.high_z", plan.container.bounds.high.z);
}

}  // namespace

void restore_plan_and_run(const Workshop& shop, Plan& plan) {
  const Checkpoint& saved = *shop.course.saved();
  for_each_estimate(plan, [&](const char* name, double& value) { saved.values.get(name, value); });
  Index count = std::ssize(plan.diameters);
  saved.values.get("plan.count", count);
  if (!shop.job.count) recount(plan, shop.job.sizes, std::clamp<Index>(count, 1, limits::grains));
  shop.run.costs = saved.costs;
  saved.values.get("run.inner_iterations", shop.run.inner_iterations);
  saved.values.get("run.seconds", shop.run.solve_seconds);
}

Attempt::Attempt(const Workshop& shop, const Plan& plan, int start, const Container* moved_into)
    : shop_(shop), plan_(plan), order_(plan.diameters.size()) {
  // Wrapping and measuring round at the size of the coordinates. This margin outlasts both.
  const Domain& bounds = plan.container.bounds;
  const double reach = std::max(norm(bounds.low), norm(bounds.high));
  padding_ = shop.job.gap / 2 + 16 * std::numeric_limits<double>::epsilon() * reach;

  std::vector<double> radii;
  {
    const lm::ScopedStage stage(shop.exec.observer(), lm::stage::setup);
    std::iota(order_.begin(), order_.end(), 0);
    if (!std::ranges::is_sorted(plan.diameters, std::greater())) {
      std::ranges::stable_sort(order_, std::greater(), [&](auto i) { return plan.diameters[i]; });
    }
    radii.reserve(order_.size());
    for (const auto i : order_)
      radii.push_back(plan.start_scale * plan.diameters[i] / 2 + padding_);
  }
  clock_ = {};
  {
    const lm::ScopedStage stage(shop.exec.observer(), lm::stage::start);
    bed_.emplace(shop.exec, plan.container, radii, padding_,
                 Seed{shop.job.seed, static_cast<std::uint32_t>(start)});
  }
  if (course().store() != nullptr) bed_->make_resumable();
  if (const Checkpoint* saved = course().saved()) {
    if (moved_into != nullptr) bed_->move_into(*moved_into);
    const bool may_grow = state_of(shop.job) == State::filled;
    if ((!may_grow && saved->grains.size() > radii.size()) || !bed_->restore(*saved)) {
      throw course().store()->refusal("its grains are not those of this job");
    }
  }
}

Separation Attempt::separation() {
  // Under load, moving the grains apart is only the first stage.
  const double part = state_of(shop_.job) == State::free ? 1 : 0.05;
  return {.make_model =
              [algebra = shop_.algebra](Bed& grains) {
                return algebra != nullptr ? dense_model(grains, *algebra) : sparse_model(grains);
              },
          .on_iteration = [this, part](double share) { report(part * share); },
          .waypoint = [this](BedModel& model) { waypoint(&model); },
          .run = shop_.run,
          .course = shop_.course};
}

bool Attempt::step(lm::Model& model, double least_damping) {
  const lm::Summary tries = lm::run_loop(
      model,
      {.max_iterations = 8,
       .cost_tolerance = 0,
       .initial_damping = least_damping,
       .keep_going = [](const lm::Summary& summary) { return !summary.history.back().accepted; },
       .observer = shop_.exec.observer()});
  shop_.run.add(tries);
  return !tries.history.empty() && tries.history.back().accepted;
}

void Attempt::report(double share) {
  const Job& job = shop_.job;
  share_done_ = std::max(share_done_, share);
  if (shop_.stop) return;
  try {
    shop_.feedback.progress(share_done_);
    if (job.time_limit && shop_.elapsed.seconds() > *job.time_limit) {
      throw TimeLimit(fmt::format(
          "stopped at the time limit of {:g} s, before the bed was {}; no packing was written",
          *job.time_limit, name(state_of(job))));
    }
  } catch (...) {
    if (course().store() == nullptr) throw;
    shop_.stop = std::current_exception();
  }
  if (shop_.feedback.frame) {
    const lm::ScopedStage stage(shop_.exec.observer(), lm::stage::write);
    shop_.feedback.frame(frame());
  }
}

bool Attempt::waypoint(BedModel* model) {
  if (const Checkpoint* saved = course().saved()) {
    if (model != nullptr) model->restore(*saved);
    course().arrive();
    return true;
  }
  CheckpointStore* store = course().store();
  if (store != nullptr && (shop_.stop || store->due())) {
    const lm::ScopedStage stage(shop_.exec.observer(), lm::stage::write);
    store->save(checkpoint(model), shop_.stop != nullptr);
    if (shop_.stop) std::rethrow_exception(shop_.stop);
  }
  return false;
}

Checkpoint Attempt::checkpoint(const BedModel* model) const {
  Checkpoint now{.calls = course().calls(), .costs = shop_.run.costs};
  for_each_estimate(plan_, [&](const char* name, double value) { now.values.put(name, value); });
  now.values.put("plan.count", plan_.diameters.size());
  now.values.put("run.inner_iterations", shop_.run.inner_iterations);
  now.values.put("run.seconds", shop_.run.solve_seconds + (timing_ ? clock_.seconds() : 0));
  bed_->save(now);
  if (model != nullptr) model->save(now);
  return now;
}

void Attempt::stop_clock() {
  course().check_arrived();
  shop_.exec.synchronize();
  if (std::exchange(timing_, false)) shop_.run.solve_seconds += clock_.seconds();
}

Container Attempt::container() const {
  Container container = plan_.container;
  const int axis = container.dim() - 1;
  if (shop_.job.fit == Fit::last_length) container.bounds.high[axis] = bed_->region().high[axis];
  return container;
}

Packing Attempt::packing(double size_scale) {
  stop_clock();
  const lm::ScopedStage stage(shop_.exec.observer(), lm::stage::measure);
  const std::vector<Grain> placed = bed_->to_host();
  Packing packing{.container = container(),
                  .unit = shop_.job.unit,
                  .grains = std::vector<Grain>(placed.size()),
                  .ids = std::vector<std::uint64_t>(placed.size()),
                  .state = state_of(shop_.job),
                  .size_scale = size_scale};
  for (std::size_t k = 0; k < placed.size(); ++k) {
    const auto i = order_[k];
    packing.grains[i] = {placed[k].position, size_scale * plan_.diameters[i] / 2};
  }
  std::iota(packing.ids.begin(), packing.ids.end(), 1);
  return packing;
}

Packing Attempt::frame() {
  Packing packing{.container = container(), .unit = shop_.job.unit, .grains = bed_->to_host()};
  packing.grains.resize(bed_->count());
  const bool true_sizes = state_of(shop_.job) == State::free;
  for (std::size_t k = 0; k < packing.grains.size(); ++k) {
    if (true_sizes) packing.grains[k].radius = plan_.diameters[order_[k]] / 2;
    packing.ids.push_back((k < order_.size() ? order_[k] : k) + 1);
  }
  return packing;
}

int most_starts(std::size_t count) {
  return static_cast<int>(std::clamp<std::size_t>(2000 / count, 1, 20));
}

}  // namespace grainpack
