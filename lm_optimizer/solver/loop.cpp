#include "lm_optimizer/solver/loop.hpp"

#include <algorithm>
#include <cmath>

namespace lm {
namespace {

/// Past this, a step is below the rounding of the unknowns.
constexpr double most_damping = 1e32;
/// A step must deliver this share of its promise.
constexpr double least_gain = 1e-4;

class Loop {
 public:
  Loop(Model& model, const Options& options)
      : model_(model),
        options_(options),
        damping_(options.initial_damping, options.least_damping) {}

  Summary run() {
    summary_.initial_cost = summary_.cost = model_.cost();
    std::optional<Stop> stop;
    while (!stop) {
      stop = reason_to_stop();
      const std::size_t done = summary_.history.size();
      if (!stop) stop = iterate();
      if (options_.observer != nullptr && summary_.history.size() > done) {
        const Iteration& last = summary_.history.back();
        options_.observer->iterated(last.cost, last.accepted, last.inner_iterations);
      }
    }
    summary_.stop = model_.solved() ? Stop::solved : *stop;
    return std::move(summary_);
  }

 private:
  std::optional<Stop> reason_to_stop() const {
    if (!std::isfinite(summary_.cost)) return Stop::not_finite;
    if (model_.solved()) return Stop::solved;
    if (damping_.value() > most_damping) return Stop::no_progress;
    if (options_.keep_going && !summary_.history.empty() && !options_.keep_going(summary_)) {
      return Stop::requested;
    }
    if (std::ssize(summary_.history) >= options_.max_iterations) return Stop::iteration_limit;
    return std::nullopt;
  }

  std::optional<Stop> iterate() {
    const bool moved = summary_.history.empty() || summary_.history.back().accepted;
    if (moved && !model_.linearize()) return Stop::not_finite;

    Iteration& iteration = summary_.history.emplace_back(
        Iteration{.cost = summary_.cost, .damping = damping_.value()});
    const std::optional<Step> step = model_.solve(damping_.value());
    if (!step) {
      damping_.reject();
      return std::nullopt;
    }
    iteration.inner_iterations = step->inner_iterations;
    const double before = summary_.cost;
    const double trial = model_.trial_cost();
    accept_or_reject(*step, trial, iteration);
    const std::optional<Stop> stop = convergence(*step, before, trial);
    const bool claim = stop == Stop::small_decrease || stop == Stop::small_step;
    return claim ? reviewed(*stop, iteration) : stop;
  }

  /// A move to a better point counts as part of the iteration, and the damping starts afresh.
  std::optional<Stop> reviewed(Stop claim, Iteration& iteration) {
    const Review review = model_.review();
    if (!review.lower_cost) return review.plateau ? Stop::no_progress : claim;
    iteration.cost = summary_.cost = *review.lower_cost;
    iteration.accepted = true;
    damping_ = Damping(options_.initial_damping, options_.least_damping);
    return std::nullopt;
  }

  void accept_or_reject(const Step& step, double trial, Iteration& iteration) {
    if (std::isfinite(trial) && step.predicted_decrease > 0) {
      iteration.gain = (summary_.cost - trial) / step.predicted_decrease;
    }
    iteration.accepted = iteration.gain > least_gain;
    if (iteration.accepted) {
      iteration.cost = summary_.cost = trial;
      damping_.accept(iteration.gain);
      model_.accept();
    } else {
      damping_.reject();
      model_.reject();
    }
  }

  std::optional<Stop> convergence(const Step& step, double before, double trial) {
    const double damping = summary_.history.back().damping;
    if (damping <= 1) blocked_ = Stop::no_progress;
    if (!std::isfinite(trial)) blocked_ = Stop::not_finite;

    // Heavy damping shrinks the step and its promise in proportion, also where the way down is
    // merely blocked. At a minimum they would be small without it.
    const auto verdict = [&](double value, double tolerance, Stop converged) {
      return value * damping < 1e6 * tolerance ? converged : blocked_;
    };
    const double promise = std::abs(step.predicted_decrease);
    const double negligible = options_.cost_tolerance * before;
    if (promise < negligible && std::abs(before - trial) < negligible) {
      return verdict(promise, negligible, Stop::small_decrease);
    }
    // A tiny step that still halves the cost is an unknown finding its scale.
    if (step.relative_size < options_.step_tolerance && !(trial < before / 2)) {
      return verdict(step.relative_size, options_.step_tolerance, Stop::small_step);
    }
    return std::nullopt;
  }

  Model& model_;
  const Options& options_;
  Damping damping_;
  /// What has driven the damping up.
  Stop blocked_ = Stop::no_progress;
  Summary summary_;
};

}  // namespace

Summary run_loop(Model& model, const Options& options) { return Loop(model, options).run(); }

std::string_view describe(Stop stop) {
  switch (stop) {
    case Stop::solved:
      return "the residuals vanish";
    case Stop::small_decrease:
      return "the cost no longer falls";
    case Stop::small_step:
      return "the unknowns no longer move";
    case Stop::iteration_limit:
      return "the iteration limit was reached";
    case Stop::no_progress:
      return "no step lowers the cost";
    case Stop::not_finite:
      return "the residuals or their derivatives are not finite";
    case Stop::requested:
      return "the caller asked to stop";
  }
  return {};
}

void Damping::accept(double gain) {
  const double centred = 2 * gain - 1;
  value_ = std::max(least_, value_ * std::max(1.0 / 3, 1 - centred * centred * centred));
  growth_ = 2;
}

void Damping::reject() {
  value_ *= growth_;
  growth_ *= 2;
}

}  // namespace lm
