#include "dem/packing/attempt.hpp"

#include <fmt/core.h>

#include <limits>
#include <numeric>

#include "dem/model/errors.hpp"
#include "dem/packing/dense_model.hpp"
#include "dem/packing/sparse_model.hpp"

namespace grainpack {

Attempt::Attempt(const Workshop& shop, const Plan& plan, std::uint32_t start)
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
  bed_.emplace(shop.exec, plan.container, radii, padding_, Seed{shop.job.seed, start});
}

Separation Attempt::separation() {
  // Under load, moving the grains apart is only the first stage.
  const double part = state_of(shop_.job) == State::free ? 1 : 0.05;
  return {.make_model =
              [algebra = shop_.algebra](Bed& grains) {
                return algebra != nullptr ? dense_model(grains, *algebra) : sparse_model(grains);
              },
          .on_iteration = [this, part](double share) { report(part * share); },
          .run = shop_.run};
}

void Attempt::step(lm::Model& model, double least_damping) {
  shop_.run.add(lm::run_loop(
      model,
      {.max_iterations = 8,
       .cost_tolerance = 0,
       .initial_damping = least_damping,
       .keep_going = [](const lm::Summary& summary) { return !summary.history.back().accepted; },
       .observer = shop_.exec.observer()}));
}

void Attempt::report(double share) {
  const Job& job = shop_.job;
  if (job.time_limit && shop_.elapsed.seconds() > *job.time_limit) {
    throw TimeLimit(fmt::format(
        "stopped at the time limit of {:g} s, before the bed was {}; no packing was written",
        *job.time_limit, name(state_of(job))));
  }
  share_done_ = std::max(share_done_, share);
  shop_.feedback.progress(share_done_);
  if (shop_.feedback.frame) shop_.feedback.frame(frame());
}

void Attempt::stop_clock() {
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

std::uint32_t most_starts(std::size_t count) {
  return static_cast<std::uint32_t>(std::clamp<std::size_t>(2000 / count, 1, 20));
}

}  // namespace grainpack
