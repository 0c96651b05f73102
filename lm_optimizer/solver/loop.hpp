// The Levenberg-Marquardt loop, as in Madsen, Nielsen and Tingleff's "Methods for non-linear least
// squares problems" (2004). Every problem and every step solver runs in this one. The loop sees
// only costs: it asks a model for a damped step, compares the fall in cost with the promised one,
// and steers the damping by that ratio. So the unknowns never have to leave the model's memory.
#pragma once

#include <optional>

#include "lm_optimizer/solver/options.hpp"

namespace lm {

struct Step {
  /// The fall in cost according to the undamped linear model.
  double predicted_decrease = 0;
  /// The largest change of an unknown over its size, where that has a meaning.
  double relative_size = 1;
  int inner_iterations = 0;
};

/// What a model makes of a point at which the steps have died away.
struct Review {
  /// The cost at a better point, which has become the current one.
  std::optional<double> lower_cost;
  /// The steps ended only because the residuals no longer depend on some unknown.
  bool plateau = false;
};

/// A problem together with its step solver. It owns the current point, wherever that is stored.
class Model {
 public:
  virtual ~Model() = default;

  /// The cost at the current point.
  virtual double cost() = 0;
  /// Whether the current point is a solution by the problem's own standard.
  virtual bool solved() const = 0;
  /// Forms the linear model at the current point. Returns false if it is not finite.
  virtual bool linearize() = 0;
  /// Finds the damped step. Returns nothing if the system is singular at this damping.
  virtual std::optional<Step> solve(double damping) = 0;
  /// The cost after that step.
  virtual double trial_cost() = 0;
  virtual void accept() = 0;
  virtual void reject() {}
  /// Called when a tolerance is met, before the loop claims to have converged.
  virtual Review review() { return {}; }
};

Summary run_loop(Model& model, const Options& options);

/// The damping factor, steered by the gain ratio: the actual over the predicted fall in cost.
/// This is Nielsen's rule, which is smooth in the gain and doubles its pace while steps fail.
class Damping {
 public:
  Damping(double initial, double least) : value_(initial), least_(least) {}

  double value() const { return value_; }
  void accept(double gain);
  void reject();

 private:
  double value_;
  double least_;
  double growth_ = 2;
};

}  // namespace lm
