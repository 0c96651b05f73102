#include "dem/measure/grading.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "dem/model/size_distribution.hpp"

namespace grainpack {
namespace {

TEST(Grading, OfManyGrainsInAnyOrderIsThatOfAPlainSum) {
  const SizeDistribution sizes({{1, 2, 3}, {2, 5, 1}, {7, 7, 1}}, Basis::mass, 3);
  constexpr Index count = 70'001;
  std::vector<double> diameters = sizes.diameters(count, 0, count, 3);
  for (const Index k : {Index{0}, Index{16'384}, Index{50'000}, count - 1})
    EXPECT_NEAR(sizes.passing(diameters[k], Basis::number), 1 - (k + 0.5) / count,
                k == 0 ? 1e-5 : 1e-12);

  std::ranges::sort(diameters);
  std::vector<double> cubes(count);
  std::transform_inclusive_scan(diameters.begin(), diameters.end(), cubes.begin(), std::plus(),
                                [](double d) { return d * d * d; });
  const auto size_at = [&](double share) {
    return diameters[std::ranges::lower_bound(cubes, share * cubes.back()) - cubes.begin()];
  };
  const std::array expected{diameters.front(), size_at(0.1), size_at(0.5), size_at(0.9), 7.0};
  for (const int threads : {1, 3}) {
    Statistics found;
    measure_grading(diameters, {.bounds = {.high = {100, 100, 100}}}, lm::or_alone(nullptr),
                    threads, found);
    EXPECT_EQ((std::array{found.smallest_diameter, found.d10, found.d50, found.d90,
                          found.largest_diameter}),
              expected);
    EXPECT_NEAR(found.solid_fraction, std::numbers::pi / 6 * cubes.back() / 1e6, 1e-12);
    std::shuffle(diameters.begin(), diameters.end(), std::mt19937(1));
  }
}

}  // namespace
}  // namespace grainpack
