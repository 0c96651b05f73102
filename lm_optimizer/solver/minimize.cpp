#include "lm_optimizer/minimize.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "lm_optimizer/solver/dense_step.hpp"
#include "lm_optimizer/solver/finite_differences.hpp"
#include "lm_optimizer/solver/loop.hpp"

namespace lm {
namespace {

/// A user's functions on the host, joined to the dense step solver.
class FunctionModel final : public Model {
 public:
  FunctionModel(const Problem& problem, Executor& exec)
      : problem_(problem),
        exec_(exec),
        algebra_(load_dense_algebra(exec)),
        solver_(exec, *algebra_, std::ssize(problem.start)),
        current_{problem.start, std::vector<double>(problem.residual_count)},
        trial_(current_),
        jacobian_(problem.residual_count * problem.start.size()) {
    solver_.reset(static_cast<Index>(problem.residual_count));
  }

  const std::vector<double>& x() const { return current_.x; }

  double cost() override {
    // A root at which the Jacobian is singular is approached without end. This is past rounding,
    // whether the residuals are measured against 1 or against their start.
    vanishing_cost_ = 1e-32 * std::min(1.0, evaluate(current_));
    return current_.cost;
  }

  bool solved() const override { return current_.cost <= vanishing_cost_; }

  bool linearize() override {
    upload_linear_model();
    if (!solver_.form_normal_equations()) return false;
    solver_.raise_scale_to_diagonal();
    return true;
  }

  std::optional<Step> solve(double damping) override {
    if (!solver_.solve(damping)) return std::nullopt;
    const ScopedStage stage(exec_.observer(), stage::step);
    exec_.copy(trial_.x.data(), solver_.step().data, trial_.x.size() * sizeof(double));
    // Unknown by unknown, so that a large one does not hide a small one that is still moving.
    double largest_change = 0;
    for (std::size_t j = 0; j < trial_.x.size(); ++j) {
      const double change = trial_.x[j];
      trial_.x[j] += current_.x[j];
      largest_change =
          std::max(largest_change, std::abs(change) / magnitude(problem_, current_.x, j));
    }
    return Step{.predicted_decrease = solver_.predicted_decrease(),
                .relative_size = largest_change};
  }

  double trial_cost() override { return evaluate(trial_); }
  void accept() override { std::swap(current_, trial_); }

 private:
  struct Point {
    std::vector<double> x;
    std::vector<double> residuals;
    double cost = 0;
  };

  double evaluate(Point& point) const {
    const ScopedStage stage(exec_.observer(), stage::update);
    const std::vector<double>& residuals = point.residuals;
    problem_.residuals(point.x, point.residuals);
    return point.cost =
               std::inner_product(residuals.begin(), residuals.end(), residuals.begin(), 0.0) / 2;
  }

  void upload_linear_model() {
    const ScopedStage stage(exec_.observer(), stage::linearize);
    if (problem_.jacobian) {
      std::ranges::fill(jacobian_, 0);
      problem_.jacobian(current_.x, jacobian_);
    } else {
      finite_differences(problem_, current_.x, current_.residuals, jacobian_);
    }
    exec_.copy(solver_.jacobian().data, jacobian_.data(), jacobian_.size() * sizeof(double));
    exec_.copy(solver_.residuals().data, current_.residuals.data(),
               current_.residuals.size() * sizeof(double));
  }

  const Problem& problem_;
  Executor& exec_;
  std::unique_ptr<DenseAlgebra> algebra_;
  DenseStep solver_;
  Point current_;
  Point trial_;
  std::vector<double> jacobian_;
  double vanishing_cost_ = 0;
};

}  // namespace

Summary minimize(const Problem& problem, const Options& options) {
  if (problem.start.empty() || problem.residual_count == 0 || !problem.residuals) {
    throw std::invalid_argument("a problem needs a start, a residual count and residuals");
  }
  if (!(options.initial_damping > 0 && options.least_damping > 0)) {
    throw std::invalid_argument("the damping must be positive");
  }
  const auto exec = make_executor(options.backend, options.threads);
  exec->set_observer(options.observer);
  // The user's functions write to a second Jacobian, on the host.
  const double jacobians = options.backend == Backend::cuda ? 1 : 2;
  const double bytes = DenseStep::bytes(jacobians * problem.residual_count, problem.start.size());
  if (bytes > exec->free_bytes()) {
    throw std::length_error("the problem's matrices need " +
                            std::to_string(std::lround(bytes / 1e6)) +
                            " MB, which is more than is free");
  }
  FunctionModel model(problem, *exec);
  Summary summary = run_loop(model, options);
  summary.x = model.x();
  return summary;
}

}  // namespace lm
