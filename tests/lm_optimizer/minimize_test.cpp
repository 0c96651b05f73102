#include "lm_optimizer/minimize.hpp"

#include <cmath>
#include <random>

#include "tests/support/on_every_backend.hpp"

namespace lm {
namespace {

using In = std::span<const double>;
using Out = std::span<double>;

class Minimize : public grainpack::test::OnEveryBackend {
 protected:
  Summary run(const Problem& problem, Options options = {}) {
    options.backend = GetParam();
    return minimize(problem, options);
  }
};
RUN_ON_EVERY_BACKEND(Minimize);

const Problem rosenbrock{.start = {-1.2, 1},
                         .residual_count = 2,
                         .residuals =
                             [](In x, Out f) {
                               f[0] = 10 * (x[1] - x[0] * x[0]);
                               f[1] = 1 - x[0];
                             },
                         .jacobian =
                             [](In x, Out j) {
                               j[0] = -20 * x[0];
                               j[1] = 10;
                               j[2] = -1;
                             }};

TEST_P(Minimize, FitsRandomLinesAsTheClosedFormDoes) {
  std::mt19937 random(1);
  std::normal_distribution<double> noise;
  for (int trial = 0; trial < 5; ++trial) {
    std::vector<double> y(21);
    double mean = 0;
    double slope = 0;
    for (int t = -10; t <= 10; ++t) {
      y[t + 10] = 3 + trial * t + noise(random);
      mean += y[t + 10] / 21;
      slope += t * y[t + 10] / 770;
    }
    const Summary summary = run({{0, 0}, 21, [&](In x, Out f) {
                                   for (int t = -10; t <= 10; ++t)
                                     f[t + 10] = x[0] + x[1] * t - y[t + 10];
                                 }});
    EXPECT_TRUE(summary.converged());
    EXPECT_NEAR(summary.x[0], mean, 1e-7);
    EXPECT_NEAR(summary.x[1], slope, 1e-7);
  }
}

TEST_P(Minimize, KeepsAHistoryInWhichTheGainSteersTheDamping) {
  const Summary summary = run(rosenbrock);
  EXPECT_NEAR(summary.initial_cost, 12.1, 1e-12);
  EXPECT_NEAR(summary.x[0], 1, 1e-10);
  EXPECT_EQ(summary.history.back().cost, summary.cost);
  int rejected = 0;
  double cost = summary.initial_cost;
  for (std::size_t k = 0; k + 1 < summary.history.size(); ++k) {
    const Iteration& now = summary.history[k];
    const double change = summary.history[k + 1].damping / now.damping;
    EXPECT_EQ(now.accepted, now.cost < cost);
    EXPECT_EQ(change < 1, now.gain > 0.5);
    rejected += now.accepted ? 0 : 1;
    cost = now.cost;
  }
  EXPECT_GT(rejected, 0);
}

TEST_P(Minimize, SaysWhyItStopped) {
  const Summary limited = run(rosenbrock, {.max_iterations = 3});
  EXPECT_EQ(limited.stop, Stop::iteration_limit);
  EXPECT_EQ(limited.history.size(), 3);
  EXPECT_FALSE(limited.converged());
  const auto twice = [](const Summary& so_far) { return so_far.history.size() < 2; };
  EXPECT_EQ(run(rosenbrock, {.keep_going = twice}).stop, Stop::requested);
  EXPECT_EQ(run({{2}, 1, [](In x, Out f) { f[0] = x[0] - 2; }}).stop, Stop::solved);
}

TEST_P(Minimize, FindsAnUnknownFarSmallerThanItsStartSuggests) {
  const Summary summary = run({{0}, 1, [](In x, Out f) { f[0] = 1e20 * x[0] - 3; }});
  EXPECT_TRUE(summary.converged());
  EXPECT_NEAR(summary.x[0], 3e-20, 1e-30);
}

TEST_P(Minimize, BacksAwayFromNaN) {
  // The first full step from 100 lands below 0.
  int nans = 0;
  const Summary summary = run({{100}, 1, [&](In x, Out f) {
                                 f[0] = std::log(x[0]) - std::log(2);
                                 nans += std::isnan(f[0]) ? 1 : 0;
                               }});
  EXPECT_GT(nans, 0);
  EXPECT_TRUE(summary.converged());
  EXPECT_NEAR(summary.x[0], 2, 1e-10);
}

TEST_P(Minimize, DoesNotCallTheEdgeOfNaNAMinimum) {
  const Summary summary = run({{0}, 1, [](In x, Out f) { f[0] = x[0] > 1 ? NAN : x[0] - 5; }});
  EXPECT_EQ(summary.stop, Stop::not_finite);
  EXPECT_NEAR(summary.x[0], 1, 1e-6);
  EXPECT_NEAR(summary.cost, 8, 1e-5);
}

TEST_P(Minimize, StopsAtANaNStartOrJacobian) {
  EXPECT_EQ(run({{-1}, 1, [](In x, Out f) { f[0] = std::sqrt(x[0]); }}).stop, Stop::not_finite);
  Problem problem = rosenbrock;
  problem.jacobian = [](In, Out j) { j[1] = NAN; };
  const Summary summary = run(problem);
  EXPECT_EQ(summary.stop, Stop::not_finite);
  EXPECT_EQ(summary.x, problem.start);
}

TEST_P(Minimize, DoesNotConvergeOnAWrongJacobian) {
  const Summary summary =
      run({{1}, 1, [](In x, Out f) { f[0] = x[0] - 5; }, [](In, Out j) { j[0] = -1; }});
  EXPECT_EQ(summary.stop, Stop::no_progress);
  EXPECT_EQ(summary.x[0], 1);
}

TEST_P(Minimize, RaisesTheDampingWhenTheFactorisationFails) {
  // Only the sum of two unknowns matters, and the third not at all.
  const Problem problem{{0, 0, 7},
                        1,
                        [](In x, Out f) { f[0] = x[0] + x[1] - 4; },
                        [](In, Out j) { j[0] = j[1] = 1; }};
  const Summary summary = run(problem, {.initial_damping = 1e-25});
  EXPECT_FALSE(summary.history[0].accepted);
  EXPECT_GT(summary.history[1].damping, 1e-25);
  EXPECT_TRUE(summary.converged());
  EXPECT_NEAR(summary.x[0] + summary.x[1], 4, 1e-10);
  EXPECT_EQ(summary.x[2], 7);
}

TEST_P(Minimize, RefusesEmptyAndHugeProblems) {
  EXPECT_THROW(run({}), std::invalid_argument);
  EXPECT_THROW(run({std::vector<double>(2'000'000), 1, [](In, Out) {}}), std::length_error);
}

}  // namespace
}  // namespace lm
