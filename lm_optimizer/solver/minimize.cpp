#include "lm_optimizer/minimize.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "lm_optimizer/solver/dense_step.hpp"
#include "lm_optimizer/solver/finite_differences.hpp"
#include "lm_optimizer/solver/loop.hpp"
#include "lm_optimizer/solver/plateau.hpp"

namespace lm {
namespace {

/// A size or a slope that is remembered is out of date once the true one is this share of it.
constexpr double stale_share = 1e-3;
/// The steps of a review run from nearly Gauss-Newton's to a short one down the gradient.
constexpr std::array fresh_dampings{1e-12, 1e-8, 1e-4, 1.0, 1e4};

/// A user's functions on the host, joined to the dense step solver.
class FunctionModel final : public Model {
 public:
  FunctionModel(const Problem& problem, const Options& options, Executor& exec)
      : problem_(problem),
        least_fall_(std::max(1e-9, 10 * options.cost_tolerance)),
        exec_(exec),
        algebra_(load_dense_algebra(exec)),
        solver_(exec, *algebra_, std::ssize(problem.start)),
        current_{problem.start, std::vector<double>(problem.residual_count)},
        trial_(current_),
        jacobian_(problem.residual_count * problem.start.size()),
        largest_slopes_(problem.start.size()) {
    for (const double x : problem.start) typical_.push_back(x != 0 ? std::abs(x) : 1);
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
    measure_slopes();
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
          std::max(largest_change, std::abs(change) / magnitude(typical_, current_.x, j));
    }
    return Step{.predicted_decrease = solver_.predicted_decrease(),
                .relative_size = largest_change};
  }

  double trial_cost() override { return evaluate(trial_); }
  void accept() override { std::swap(current_, trial_); }

  Review review() override {
    if (fits_exactly()) return {};
    Survey survey =
        survey_around(current_, {jacobian_, slopes_, typical_}, [&](Point& p) { evaluate(p); });
    const bool far = has_gone_far();
    if ((forget_path() || far) && linearize()) {
      // Down a valley that leads to infinity, the undamped model still points far ahead.
      const std::optional<Step> bold = solve(fresh_dampings.front());
      survey.plateau = survey.plateau || (far && bold && bold->relative_size > 0.1 &&
                                          bold->predicted_decrease > 1e-6 * current_.cost);
      for (const double damping : fresh_dampings) {
        if (solve(damping) && trial_cost() < survey.best.cost) survey.best = trial_;
      }
    }
    if (survey.best.cost >= (1 - least_fall_) * current_.cost) return {.plateau = survey.plateau};
    for (std::size_t j = 0; j < typical_.size(); ++j) {
      const double size = std::abs(survey.best.x[j]);
      if (0 < size && size < stale_share * std::abs(current_.x[j])) typical_[j] = size;
    }
    current_ = std::move(survey.best);
    return {.lower_cost = current_.cost};
  }

 private:
  /// Whether the residuals are no more than the rounding of the terms that make them up.
  bool fits_exactly() const {
    double terms = 0;
    for (std::size_t j = 0; j < slopes_.size(); ++j) terms += slopes_[j] * std::abs(current_.x[j]);
    return std::sqrt(2 * current_.cost) <= 1e-14 * terms;
  }

  /// An unknown that is 0 but for rounding, or has no effect, has none.
  bool has_a_size(std::size_t j) const {
    return slopes_[j] * std::abs(current_.x[j]) > 1e-6 * std::sqrt(2 * current_.cost);
  }

  /// Whether an unknown has grown a hundredfold or shrunk a millionfold, as few do from a fair
  /// guess.
  bool has_gone_far() const {
    for (std::size_t j = 0; j < slopes_.size(); ++j) {
      const double growth = std::abs(current_.x[j] / problem_.start[j]);
      if (problem_.start[j] != 0 && has_a_size(j) && (growth > 100 || growth < 1e-6)) return true;
    }
    return false;
  }

  /// Both the damping and the sizes of the unknowns remember the path so far. After a start that
  /// was orders of magnitude off, that can shrink the steps to nothing far from any minimum.
  /// Returns false if there is no such memory.
  bool forget_path() {
    bool stale = false;
    for (std::size_t j = 0; j < slopes_.size(); ++j) {
      const double size = std::abs(current_.x[j]);
      const bool shrunk = size < stale_share * typical_[j] && has_a_size(j);
      if (shrunk) typical_[j] = size;
      stale = stale || shrunk || slopes_[j] < stale_share * largest_slopes_[j];
    }
    solver_.forget_scale();
    std::ranges::fill(largest_slopes_, 0);
    return stale;
  }

  void measure_slopes() {
    const std::size_t count = current_.x.size();
    slopes_.assign(count, 0);
    for (std::size_t row = 0; row < jacobian_.size(); row += count) {
      for (std::size_t j = 0; j < count; ++j) slopes_[j] += jacobian_[row + j] * jacobian_[row + j];
    }
    for (std::size_t j = 0; j < count; ++j) {
      slopes_[j] = std::sqrt(slopes_[j]);
      largest_slopes_[j] = std::max(largest_slopes_[j], slopes_[j]);
    }
  }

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
      finite_differences(problem_, typical_, current_.x, current_.residuals, jacobian_);
    }
    exec_.copy(solver_.jacobian().data, jacobian_.data(), jacobian_.size() * sizeof(double));
    exec_.copy(solver_.residuals().data, current_.residuals.data(),
               current_.residuals.size() * sizeof(double));
  }

  const Problem& problem_;
  /// The share of the cost that a review must gain. Less may be noise, or within the tolerance.
  double least_fall_;
  Executor& exec_;
  std::unique_ptr<DenseAlgebra> algebra_;
  DenseStep solver_;
  Point current_;
  Point trial_;
  std::vector<double> jacobian_;
  /// For each unknown: its size at the start, the norm of its column of the Jacobian, and the
  /// largest such norm on the path.
  std::vector<double> typical_;
  std::vector<double> slopes_;
  std::vector<double> largest_slopes_;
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
  FunctionModel model(problem, options, *exec);
  Summary summary = run_loop(model, options);
  summary.x = model.x();
  return summary;
}

}  // namespace lm
