// The problems of Moré, Garbow and Hillstrom, "Testing unconstrained optimization software" (1981),
// from their standard starts, and from 10 and 100 times those. The minima are sums of squares, to
// the six digits published.
#include <array>
#include <cmath>

#include "lm_optimizer/minimize.hpp"
#include "tests/support/on_every_backend.hpp"

namespace lm {
namespace {

using In = std::span<const double>;
using std::exp;
using std::pow;

struct Published {
  const char* name;
  double minimum;
  std::vector<double> start;
  int residual_count;
  /// Counts from 1, as the formulas do.
  double (*residual)(In x, int i);
};

double freudenstein_roth(In x, int i) {
  return i == 1 ? -13 + x[0] + ((5 - x[1]) * x[1] - 2) * x[1]
                : -29 + x[0] + ((x[1] + 1) * x[1] - 14) * x[1];
}

double helical_valley(In x, int i) {
  const double turn = std::atan(x[1] / x[0]) / (2 * M_PI) + (x[0] < 0 ? 0.5 : 0);
  return std::array{10 * (x[2] - 10 * turn), 10 * (std::hypot(x[0], x[1]) - 1), x[2]}[i - 1];
}

double bard(In x, int i) {
  constexpr std::array y{0.14, 0.18, 0.22, 0.25, 0.29, 0.32, 0.35, 0.39,
                         0.37, 0.58, 0.73, 0.96, 1.34, 2.10, 4.39};
  return y[i - 1] - x[0] - i / ((16 - i) * x[1] + std::min(i, 16 - i) * x[2]);
}

double gaussian(In x, int i) {
  constexpr std::array y{0.3989, 0.3521, 0.2420, 0.1295, 0.0540, 0.0175, 0.0044, 0.0009};
  return x[0] * exp(-x[1] * pow((8 - i) / 2.0 - x[2], 2) / 2) - y[std::abs(8 - i)];
}

double meyer(In x, int i) {
  constexpr std::array y{34780, 28610, 23650, 19630, 16370, 13720, 11540, 9744,
                         8261,  7030,  6005,  5147,  4427,  3820,  3307,  2872};
  return x[0] * exp(x[1] / (45 + 5 * i + x[2])) - y[i - 1];
}

double box_3d(In x, int i) {
  const double t = 0.1 * i;
  return exp(-t * x[0]) - exp(-t * x[1]) - x[2] * (exp(-t) - exp(-10 * t));
}

double powell_singular(In x, int i) {
  return std::array{x[0] + 10 * x[1], std::sqrt(5) * (x[2] - x[3]), pow(x[1] - 2 * x[2], 2),
                    std::sqrt(10) * pow(x[0] - x[3], 2)}[i - 1];
}

double wood(In x, int i) {
  return std::array{10 * (x[1] - x[0] * x[0]),
                    1 - x[0],
                    std::sqrt(90) * (x[3] - x[2] * x[2]),
                    1 - x[2],
                    std::sqrt(10) * (x[1] + x[3] - 2),
                    (x[1] - x[3]) / std::sqrt(10)}[i - 1];
}

double kowalik_osborne(In x, int i) {
  constexpr std::array y{0.1957, 0.1947, 0.1735, 0.1600, 0.0844, 0.0627,
                         0.0456, 0.0342, 0.0323, 0.0235, 0.0246};
  const double u =
      std::array{4.0, 2.0, 1.0, 0.5, 0.25, 0.167, 0.125, 0.1, 0.0833, 0.0714, 0.0625}[i - 1];
  return y[i - 1] - x[0] * (u * u + u * x[1]) / (u * u + u * x[2] + x[3]);
}

double brown_dennis(In x, int i) {
  const double t = i / 5.0;
  return pow(x[0] + t * x[1] - exp(t), 2) + pow(x[2] + x[3] * std::sin(t) - std::cos(t), 2);
}

double osborne_1(In x, int i) {
  constexpr std::array y{0.844, 0.908, 0.932, 0.936, 0.925, 0.908, 0.881, 0.850, 0.818,
                         0.784, 0.751, 0.718, 0.685, 0.658, 0.628, 0.603, 0.580, 0.558,
                         0.538, 0.522, 0.506, 0.490, 0.478, 0.467, 0.457, 0.448, 0.438,
                         0.431, 0.424, 0.420, 0.414, 0.411, 0.406};
  const double t = 10.0 * (i - 1);
  return y[i - 1] - x[0] - x[1] * exp(-t * x[3]) - x[2] * exp(-t * x[4]);
}

double watson(In x, int i) {
  if (i >= 30) return i == 30 ? x[0] : x[1] - x[0] * x[0] - 1;
  double value = 0;
  double slope = 0;
  for (int j = 0; j < std::ssize(x); ++j) {
    value += x[j] * pow(i / 29.0, j);
    slope += j * x[j] * pow(i / 29.0, j - 1);
  }
  return slope - value * value - 1;
}

double penalty_1(In x, int i) {
  if (i <= 4) return std::sqrt(1e-5) * (x[i - 1] - 1);
  return x[0] * x[0] + x[1] * x[1] + x[2] * x[2] + x[3] * x[3] - 0.25;
}

double broyden_tridiagonal(In x, int i) {
  const auto at = [&](int k) { return 1 <= k && k <= std::ssize(x) ? x[k - 1] : 0; };
  return (3 - 2 * at(i)) * at(i) - at(i - 1) - 2 * at(i + 1) + 1;
}

double linear_rank_1(In x, int i) {
  return i * (x[0] + 2 * x[1] + 3 * x[2] + 4 * x[3] + 5 * x[4]) - 1;
}

const std::vector<Published> problems{
    {"Rosenbrock",
     0,
     {-1.2, 1},
     2,
     [](In x, int i) { return i == 1 ? 10 * (x[1] - x[0] * x[0]) : 1 - x[0]; }},
    // The paper gives two minima. This local one is the one that descent finds.
    {"Freudenstein and Roth", 48.9842, {0.5, -2}, 2, freudenstein_roth},
    {"Powell badly scaled",
     0,
     {0, 1},
     2,
     [](In x, int i) { return i == 1 ? 1e4 * x[0] * x[1] - 1 : exp(-x[0]) + exp(-x[1]) - 1.0001; }},
    {"Brown badly scaled",
     0,
     {1, 1},
     3,
     [](In x, int i) { return std::array{x[0] - 1e6, x[1] - 2e-6, x[0] * x[1] - 2}[i - 1]; }},
    {"Beale",
     0,
     {1, 1},
     3,
     [](In x, int i) { return std::array{1.5, 2.25, 2.625}[i - 1] - x[0] * (1 - pow(x[1], i)); }},
    {"Jennrich and Sampson",
     124.362,
     {0.3, 0.4},
     10,
     [](In x, int i) { return 2 + 2 * i - exp(i * x[0]) - exp(i * x[1]); }},
    {"helical valley", 0, {-1, 0, 0}, 3, helical_valley},
    {"Bard", 8.21487e-3, {1, 1, 1}, 15, bard},
    {"Gaussian", 1.12793e-8, {0.4, 1, 0}, 15, gaussian},
    {"Meyer", 87.9458, {0.02, 4000, 250}, 16, meyer},
    {"Box 3D", 0, {0, 10, 20}, 10, box_3d},
    {"Powell singular", 0, {3, -1, 0, 1}, 4, powell_singular},
    {"Wood", 0, {-3, -1, -3, -1}, 6, wood},
    {"Kowalik and Osborne", 3.07505e-4, {0.25, 0.39, 0.415, 0.39}, 11, kowalik_osborne},
    {"Brown and Dennis", 85822.2, {25, 5, -5, -1}, 20, brown_dennis},
    {"Osborne 1", 5.46489e-5, {0.5, 1.5, -1, 0.01, 0.02}, 33, osborne_1},
    {"Watson", 2.28767e-3, std::vector<double>(6), 31, watson},
    {"penalty I", 2.24997e-5, {1, 2, 3, 4}, 5, penalty_1},
    {"Broyden tridiagonal", 0, std::vector<double>(10, -1), 10, broyden_tridiagonal},
    {"linear, rank 1", 10.0 * 9 / (2 * 21), std::vector<double>(5, 1), 10, linear_rank_1},
};

class PublishedProblems : public grainpack::test::OnEveryBackend {};
RUN_ON_EVERY_BACKEND(PublishedProblems);

TEST_P(PublishedProblems, ReachTheirMinima) {
  for (const Published& published : problems) {
    const auto residuals = [&](In x, std::span<double> f) {
      for (int i = 1; i <= published.residual_count; ++i) f[i - 1] = published.residual(x, i);
    };
    const Summary summary =
        minimize({published.start, static_cast<std::size_t>(published.residual_count), residuals},
                 {.backend = GetParam()});
    EXPECT_TRUE(summary.converged()) << published.name << ": " << describe(summary.stop);
    EXPECT_NEAR(2 * summary.cost, published.minimum, 1e-5 * published.minimum + 1e-20)
        << published.name;
  }
}

TEST_P(PublishedProblems, ConvergeOnlyAtMinimaFromFarStarts) {
  int reached = 0;
  for (const Published& published : problems) {
    const auto residuals = [&](In x, std::span<double> f) {
      for (int i = 1; i <= published.residual_count; ++i) f[i - 1] = published.residual(x, i);
    };
    for (const double factor : {10, 100}) {
      std::vector<double> start = published.start;
      for (double& x : start) x *= factor;
      const Summary summary =
          minimize({start, static_cast<std::size_t>(published.residual_count), residuals},
                   {.backend = GetParam()});
      if (!summary.converged()) continue;
      EXPECT_LE(2 * summary.cost, (1 + 1e-5) * published.minimum + 1e-20)
          << published.name << " from " << factor << " times its start";
      ++reached;
    }
  }
  EXPECT_GE(reached, 30);
}

}  // namespace
}  // namespace lm
