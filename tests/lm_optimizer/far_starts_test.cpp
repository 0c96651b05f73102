// Curve fits from first guesses that are far off. The models are those of NIST's Statistical
// Reference Datasets, with data made here from known parameters, so that the least cost is 0.
#include <cmath>
#include <random>

#include "lm_optimizer/minimize.hpp"
#include "tests/support/on_every_backend.hpp"

namespace lm {
namespace {

using Parameters = std::span<const double>;

struct Curve {
  const char* name;
  double (*value)(Parameters b, double t);
  std::vector<double> truth;
  double first_time;
  double last_time;
  std::vector<double> far_start;

  static constexpr int points = 20;

  /// With noise, the data are off by that share, up and down in turn.
  Problem problem(std::vector<double> start, double noise = 0) const {
    return {std::move(start), points, [this, noise](Parameters b, std::span<double> f) {
              for (int i = 0; i < points; ++i) {
                const double t = std::lerp(first_time, last_time, i / (points - 1.0));
                f[i] = value(b, t) - value(truth, t) * (1 + (i % 2 == 0 ? noise : -noise));
              }
            }};
  }

  bool is_fitted_by(const Summary& summary, double noise) const {
    return summary.cost <= cost_of_truth(noise) + 1e-12 * cost_of_truth(1);
  }

  double cost_of_truth(double noise) const {
    return minimize(problem(truth, noise), {.max_iterations = 0}).cost;
  }
};

double saturating(Parameters b, double t) { return b[0] * (1 - std::exp(-b[1] * t)); }
double thermistor(Parameters b, double t) { return b[0] * std::exp(b[1] / (t + b[2])); }
double logistic(Parameters b, double t) { return b[0] / (1 + std::exp(b[1] - b[2] * t)); }
double richards(Parameters b, double t) {
  return b[0] / std::pow(1 + std::exp(b[1] - b[2] * t), 1 / b[3]);
}
double peak(Parameters b, double t) {
  return b[0] / b[1] * std::exp(-std::pow((t - b[2]) / b[1], 2) / 2);
}
double enzyme(Parameters b, double t) {
  return b[0] * (t * t + t * b[1]) / (t * t + t * b[2] + b[3]);
}
double two_decays(Parameters b, double t) {
  return b[0] + b[1] * std::exp(-t * b[3]) + b[2] * std::exp(-t * b[4]);
}
double hyperbola(Parameters b, double t) { return b[0] * b[1] * t / (1 + b[1] * t); }
double power_law(Parameters b, double t) { return b[0] * std::pow(t, b[1]); }
double damped(Parameters b, double t) { return std::exp(-b[0] * t) / (b[1] + b[2] * t); }

const std::vector<Curve> curves{
    {"BoxBOD", saturating, {210, 0.55}, 1, 10, {1, 1}},
    {"Misra1a", saturating, {240, 5.5e-4}, 80, 760, {500, 1e-4}},
    {"Misra1d", hyperbola, {440, 3e-4}, 80, 760, {500, 1e-4}},
    {"DanWood", power_law, {0.77, 3.9}, 1.3, 1.7, {1, 5}},
    {"Chwirut", damped, {0.19, 0.006, 0.01}, 0.5, 6, {0.1, 0.01, 0.02}},
    {"Rat42", logistic, {72, 2.6, 0.067}, 9, 79, {100, 1, 0.1}},
    {"Rat43", richards, {700, 5.3, 0.76, 1.3}, 1, 15, {100, 10, 1, 1}},
    {"Eckerle4", peak, {1.55, 4.1, 451}, 430, 470, {1, 10, 500}},
    {"MGH09", enzyme, {0.19, 0.19, 0.12, 0.14}, 0.06, 4, {25, 39, 41.5, 39}},
    {"MGH10", thermistor, {0.0056, 6180, 345}, 50, 125, {2, 4e5, 2.5e4}},
    {"MGH17", two_decays, {0.38, 1.9, -1.5, 0.013, 0.022}, 0, 320, {50, 150, -100, 1, 2}},
};

class FarStarts : public grainpack::test::OnEveryBackend {
 protected:
  Summary run(const Problem& problem) { return minimize(problem, {.backend = GetParam()}); }
};
RUN_ON_EVERY_BACKEND(FarStarts);

TEST_P(FarStarts, ReachTheMinimumOrSaySo) {
  int reached = 0;
  for (const Curve& curve : curves) {
    for (const double noise : {0.0, 0.01}) {
      const Summary summary = run(curve.problem(curve.far_start, noise));
      EXPECT_EQ(summary.converged(), curve.is_fitted_by(summary, noise)) << curve.name;
      reached += summary.converged() ? 1 : 0;
    }
  }
  // MGH10 and MGH17 need more than the usual iterations.
  EXPECT_GE(reached, 2 * (std::ssize(curves) - 2));
}

TEST_P(FarStarts, NeverConvergeFalselyOnCurvesWithOneMinimum) {
  std::mt19937_64 random(1);
  for (const Curve& curve : {curves[0], curves[1], curves[2], curves[3], curves[7]}) {
    int reached = 0;
    for (int trial = 0; trial < 20; ++trial) {
      std::vector<double> start = curve.truth;
      for (double& x : start) x *= std::pow(1e3, 0x1p-63 * static_cast<double>(random()) - 1);
      const double noise = trial % 2 == 0 ? 0 : 0.01;
      const Summary summary = run(curve.problem(start, noise));
      if (!summary.converged()) continue;
      EXPECT_TRUE(curve.is_fitted_by(summary, noise)) << curve.name << ", trial " << trial;
      ++reached;
    }
    EXPECT_GE(reached, 10) << curve.name;
  }
}

TEST_P(FarStarts, LeaveAValleyInWhichOnlyARatioMatters) {
  const Curve& curve = curves[9];
  const Summary summary = run(curve.problem({1.3e4, 5e11, -1e13}));
  EXPECT_TRUE(!summary.converged() || curve.is_fitted_by(summary, 0));
  const auto michaelis_menten = [](Parameters b, double t) { return b[0] * t / (b[1] + t); };
  const Summary rise = run(Curve{"", michaelis_menten, {2, 3}, 1, 10}.problem({1e15, 4e15}));
  EXPECT_TRUE(rise.converged());
  EXPECT_NEAR(rise.x[1], 3, 1e-6);
}

TEST_P(FarStarts, LeaveAStartWhereTheGradientVanishes) {
  const Summary summary =
      run({{0, 0}, 1, [](Parameters x, std::span<double> f) { f[0] = x[0] * x[1] - 6; }});
  EXPECT_TRUE(summary.converged());
  EXPECT_NEAR(summary.x[0] * summary.x[1], 6, 1e-9);
}

TEST_P(FarStarts, DoNotCallASaturatedUnknownConverged) {
  // The cost falls for ever as x grows.
  const auto beyond_reach = [](Parameters x, std::span<double> f) { f[0] = std::tanh(x[0]) - 2; };
  EXPECT_EQ(run({{1}, 1, beyond_reach}).stop, Stop::no_progress);
  const auto constant = [](Parameters, std::span<double> f) { f[0] = 1; };
  EXPECT_EQ(run({{1}, 1, constant}).stop, Stop::no_progress);
}

TEST_P(FarStarts, StillConvergeWhereAnUnknownIsRightlyIdle) {
  // A square at 0, a penalty that is not in force, an unused unknown, and a mere ratio.
  const Summary summary = run({{1, 0.5, 7, 3, 2}, 4, [](Parameters x, std::span<double> f) {
                                 f[0] = x[0] * x[0] + 1;
                                 f[1] = std::max(0.0, x[1] - 1);
                                 f[2] = x[3] / x[4] - 1;
                                 f[3] = x[3] / x[4] - 3;
                               }});
  EXPECT_TRUE(summary.converged());
  EXPECT_NEAR(summary.cost, 1.5, 1e-8);
  EXPECT_EQ(summary.x[1], 0.5);
  EXPECT_EQ(summary.x[2], 7);
}

}  // namespace
}  // namespace lm
