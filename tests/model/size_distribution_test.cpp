#include "dem/model/size_distribution.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "dem/model/grain.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack {
namespace {

/// The share of the grains' own volume that lies in grains no larger than `size`.
double mass_below(const std::vector<double>& diameters, double size, int dim) {
  double below = 0;
  double all = 0;
  for (const double d : diameters) {
    all += std::pow(d, dim);
    if (d <= size) below += std::pow(d, dim);
  }
  return below / all;
}

TEST(SizeDistribution, EqualMassesOfOneAndTwoAreEightToOneByCount) {
  const std::vector<SizeBand> classes{{1, 1, 50}, {2, 2, 50}};
  const auto spheres = SizeDistribution(classes, Basis::mass, 3).diameters(9000);
  EXPECT_EQ(std::ranges::count(spheres, 1.0), 8000);
  EXPECT_EQ(std::ranges::count(spheres, 2.0), 1000);
  const auto discs = SizeDistribution(classes, Basis::mass, 2).diameters(5000);
  EXPECT_EQ(std::ranges::count(discs, 1.0), 4000);
}

TEST(SizeDistribution, UniformByNumberIsEvenlySpaced) {
  const auto sizes = SizeDistribution({{1, 3, 1, 1}}, Basis::number, 3).diameters(4);
  EXPECT_THAT(sizes, testing::Pointwise(testing::DoubleNear(1e-12), {2.75, 2.25, 1.75, 1.25}));
}

TEST(SizeDistribution, UniformByMassSpreadsTheMassEvenly) {
  const auto sizes = SizeDistribution({{1, 3, 1, 1}}, Basis::mass, 3).diameters(100000);
  EXPECT_NEAR(mass_below(sizes, 1.5, 3), 0.25, 1e-4);
  EXPECT_NEAR(mass_below(sizes, 2.5, 3), 0.75, 1e-4);
}

TEST(SizeDistribution, LogNormalHasItsMedianAndSigma) {
  const double one_sigma = 0.5 * std::erfc(-1 / std::sqrt(2.0));
  for (const Basis basis : {Basis::number, Basis::mass}) {
    const auto sizes = SizeDistribution::log_normal(2, 0.4, basis, 3);
    EXPECT_NEAR(sizes.quantile(0.5, basis), 2, 1e-5);
    EXPECT_NEAR(sizes.quantile(one_sigma, basis), 2 * std::exp(0.4), 1e-5);
  }
  const auto by_number = SizeDistribution::log_normal(2, 0.4, Basis::number, 3);
  EXPECT_NEAR(by_number.mean_volume() / grain_volume(2, 3), std::exp(4.5 * 0.16), 1e-5);
}

TEST(SizeDistribution, TrimmingKeepsTheShapeBetweenItsEnds) {
  const auto sizes = SizeDistribution({{1, 100, 1}}, Basis::mass, 3).trimmed(2, 8);
  EXPECT_EQ(sizes.smallest(), 2);
  EXPECT_EQ(sizes.largest(), 8);
  EXPECT_NEAR(sizes.quantile(0.5, Basis::mass), 4, 1e-12);
  EXPECT_THAT([&] { return sizes.trimmed(9, 10); }, test::Refuses("no grain has a size"));
}

TEST(SizeDistribution, RandomGradingsAreMetAndTheirGapsStayEmpty) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(0.1, 0.5);
  for (int trial = 0; trial < 20; ++trial) {
    const int dim = 2 + trial % 2;
    std::vector<SizeBand> bands;
    double total = 0;
    for (int k = 0; k < 5; ++k) {
      const double low = k == 0 ? 1 : bands.back().high;
      bands.push_back({low, low * (1 + uniform(random)), k == 2 ? 0 : uniform(random)});
      total += bands.back().share;
    }
    const auto sizes = SizeDistribution(bands, Basis::mass, dim).diameters(20000);
    double passing = 0;
    for (const SizeBand& band : bands) {
      passing += band.share / total;
      EXPECT_NEAR(mass_below(sizes, band.high, dim), passing, 2e-3) << "trial " << trial;
    }
    const auto in_gap = [&](double d) { return bands[2].low < d && d < bands[2].high; };
    EXPECT_EQ(std::ranges::count_if(sizes, in_gap), 0);
  }
}

}  // namespace
}  // namespace grainpack
