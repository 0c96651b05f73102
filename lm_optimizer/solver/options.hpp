// What goes into a minimisation, and what comes out.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "lm_optimizer/exec/backend.hpp"
#include "lm_optimizer/trace/observer.hpp"

namespace lm {

enum class Stop {
  solved,           ///< The residuals vanish.
  small_decrease,   ///< The cost no longer falls: `cost_tolerance`.
  small_step,       ///< The unknowns no longer move: `step_tolerance`.
  iteration_limit,  ///< `max_iterations`
  no_progress,      ///< No step lowers the cost, yet this is no minimum: a plateau, say.
  not_finite,       ///< The start, the Jacobian or every nearby point is NaN or infinite.
  requested,        ///< `keep_going` returned false.
};

/// A sentence for the user.
std::string_view describe(Stop stop);

struct Iteration {
  /// After the step, or as before if it was rejected.
  double cost = 0;
  double damping = 0;
  /// The actual over the predicted fall in cost. 0 if there was no step to try.
  double gain = 0;
  bool accepted = false;
  int inner_iterations = 0;
};

struct Summary {
  Stop stop = Stop::iteration_limit;
  /// The best point that `minimize` found.
  std::vector<double> x;
  /// A cost is half the sum of squared residuals.
  double initial_cost = 0;
  double cost = 0;
  std::vector<Iteration> history;

  bool converged() const {
    return stop == Stop::solved || stop == Stop::small_decrease || stop == Stop::small_step;
  }
};

struct Options {
  std::int64_t max_iterations = 1000;
  /// Stop when the predicted and the actual fall are both under this share of the cost.
  double cost_tolerance = 1e-14;
  /// Stop when no unknown changes by this share of itself.
  double step_tolerance = 1e-10;
  double initial_damping = 1e-3;
  double least_damping = 1e-30;
  /// Called after every iteration.
  std::function<bool(const Summary&)> keep_going;

  /// Where `minimize` solves the steps, with how many threads (0 for all), and who watches.
  Backend backend = Backend::serial;
  int threads = 0;
  Observer* observer = nullptr;
};

}  // namespace lm
