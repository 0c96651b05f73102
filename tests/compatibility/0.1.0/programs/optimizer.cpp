// Written against grainpack 0.1.0, and frozen: do not edit it to make a change pass.
// It uses every public name of the four headers of lm_optimizer. It must run with no GPU in sight.
#include <cmath>
#include <map>
#include <set>
#include <string>

#include "check.hpp"
#include "lm_optimizer/exec/backend.hpp"
#include "lm_optimizer/minimize.hpp"
#include "lm_optimizer/solver/options.hpp"
#include "lm_optimizer/trace/observer.hpp"

namespace {

static_assert(lm::name(lm::Backend::serial) == "serial" && lm::name(lm::Backend::cpu) == "cpu" &&
              lm::name(lm::Backend::cuda) == "cuda");
static_assert(lm::stage::setup == "setup" && lm::stage::read == "read" &&
              lm::stage::start == "start" && lm::stage::neighbors == "neighbors" &&
              lm::stage::linearize == "linearize" && lm::stage::step == "step" &&
              lm::stage::normal_matrix == "normal_matrix" && lm::stage::factor == "factor" &&
              lm::stage::update == "update" && lm::stage::measure == "measure" &&
              lm::stage::write == "write");

/// It overrides only what an observer must.
struct Stages : lm::Observer {
  void begin(std::string_view /*stage*/) override { ++open; }
  void end(std::string_view stage, const lm::Work& work) noexcept override {
    --open;
    last[std::string(stage)] = work;
  }

  int open = 0;
  std::map<std::string, lm::Work> last;
};

struct Costs : Stages {
  void iterated(double cost, bool /*accepted*/, int /*inner_iterations*/) override {
    costs.push_back(cost);
  }

  std::vector<double> costs;
};

lm::Problem rosenbrock() {
  return {.start = {-1.2, 1},
          .residual_count = 2,
          .residuals = [](std::span<const double> x, std::span<double> f) {
            f[0] = 10 * (x[1] - x[0] * x[0]);
            f[1] = 1 - x[0];
          }};
}

void check_minimum(const lm::Summary& summary) {
  CHECK(summary.converged() && summary.x.size() == 2);
  CHECK(std::abs(summary.x[0] - 1) < 1e-6 && std::abs(summary.x[1] - 1) < 1e-6);
  CHECK(std::abs(summary.initial_cost - 12.1) < 1e-12 && summary.cost < 1e-12);
}

void solve() {
  check_minimum(lm::minimize(rosenbrock()));

  int jacobians = 0;
  const lm::Problem::Function jacobian = [&](std::span<const double> x, std::span<double> out) {
    ++jacobians;
    out[0] = -20 * x[0];
    out[1] = 10;
    out[2] = -1;
  };
  lm::Problem problem = rosenbrock();
  problem.jacobian = jacobian;
  Costs observer;
  const lm::Options options{.max_iterations = 200,
                            .cost_tolerance = 1e-15,
                            .step_tolerance = 1e-12,
                            .initial_damping = 0.5,
                            .least_damping = 1e-20,
                            .keep_going = [](const lm::Summary&) { return true; },
                            .backend = lm::Backend::cpu,
                            .threads = 1,
                            .observer = &observer};
  const lm::Summary summary = lm::minimize(problem, options);
  check_minimum(summary);
  CHECK(jacobians > 0 && observer.open == 0 && observer.last.contains("factor"));
  CHECK(observer.costs.size() == summary.history.size());
  CHECK(summary.history.front().damping == 0.5);
  double cost = summary.initial_cost;
  for (const lm::Iteration& iteration : summary.history) {
    CHECK(iteration.accepted ? iteration.cost <= cost && iteration.gain > 0
                             : iteration.cost == cost);
    CHECK(iteration.inner_iterations >= 0);
    cost = iteration.cost;
  }
  CHECK(cost == summary.cost);
}

void stop() {
  const lm::Summary cut = lm::minimize(rosenbrock(), {.max_iterations = 2});
  CHECK(cut.stop == lm::Stop::iteration_limit && cut.history.size() == 2 && !cut.converged());
  const auto three_times = [](const lm::Summary& summary) { return summary.history.size() < 3; };
  const lm::Summary ended = lm::minimize(rosenbrock(), {.keep_going = three_times});
  CHECK(ended.stop == lm::Stop::requested && ended.history.size() == 3);

  lm::Problem problem = rosenbrock();
  problem.start = {1, 1};
  CHECK(lm::minimize(problem).stop == lm::Stop::solved);
  problem.residuals = [](std::span<const double>, std::span<double> f) { f[0] = f[1] = NAN; };
  CHECK(lm::minimize(problem).stop == lm::Stop::not_finite);

  std::set<std::string_view> sentences;
  for (const lm::Stop reason :
       {lm::Stop::solved, lm::Stop::small_decrease, lm::Stop::small_step, lm::Stop::iteration_limit,
        lm::Stop::no_progress, lm::Stop::not_finite, lm::Stop::requested}) {
    CHECK(lm::Summary{.stop = reason}.converged() == (sentences.size() < 3));
    CHECK(sentences.insert(lm::describe(reason)).second);
  }

  CHECK(throws<std::invalid_argument>([] { lm::minimize({}); }));
  CHECK(throws<lm::BackendUnavailable>(
      [] { lm::minimize(rosenbrock(), {.backend = lm::Backend::cuda}); }));
  CHECK(throws<std::runtime_error>([] { throw lm::BackendUnavailable("mine"); }));
}

void mark_stages() {
  Stages observer;
  {
    const lm::ScopedStage unwatched(nullptr, "nothing");
    lm::ScopedStage stage(&observer, "mine", {.bytes = 8, .flops = 2});
    stage.add(lm::Work{4, 1});
    CHECK(observer.open == 1);
  }
  CHECK(observer.open == 0 && observer.last.size() == 1);
  CHECK(observer.last.at("mine").bytes == 12 && observer.last.at("mine").flops == 3);
}

}  // namespace

int main() {
  solve();
  stop();
  mark_stages();
  std::puts("All checks passed.");
}
