#include "dem/mesh/cavity_view.hpp"

#include <gmock/gmock.h>

#include <random>

#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

static_assert(std::is_trivially_copyable_v<CavityView>);

Vec3 any_point(std::mt19937_64& random, double reach) {
  std::uniform_real_distribution coordinate(-reach, reach);
  return {coordinate(random), coordinate(random), coordinate(random)};
}

TEST(ClosestPoint, LiesOnAFaceAnEdgeOrACorner) {
  const Triangle t{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}};
  EXPECT_EQ(closest_point(t, {1, 1, 5}), (Vec3{1, 1, 0}));
  EXPECT_EQ(closest_point(t, {3, 3, 1}), (Vec3{2, 2, 0}));
  EXPECT_EQ(closest_point(t, {6, -1, 2}), t.b);
}

TEST(ClosestPoint, AgreesWithBruteForceOnDegenerateTrianglesToo) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const Vec3 a = any_point(random, 1);
    const Vec3 b = any_point(random, 1);
    const Vec3 point = any_point(random, 2);
    for (const Triangle& t : Mesh{{a, b, any_point(random, 1)},
                                  {a, b, a + 0.3 * (b - a)},
                                  {a, b, a + 1.7 * (b - a)},
                                  {a, a, b},
                                  {a, a, a}}) {
      const Vec3 closest = closest_point(t, point);
      ASSERT_NEAR(norm(closest - point), brute_distance(t, point), 1e-12);
      ASSERT_LT(brute_distance(t, closest), 1e-10);
    }
  }
}

TEST(CavityView, FindsTheWallsThatBruteForceFinds) {
  const Cavity cavity = find_cavity(joined({sphere(2, 20), torus(0.8, 0.2, 16, 12)}), {});
  const auto exec = lm::make_executor(lm::Backend::serial);
  const CavityBuffers buffers(*exec, cavity);
  std::mt19937_64 random(2);
  for (int i = 0; i < 300; ++i) {
    const Vec3 point = any_point(random, 2);
    const double reach = 0.1 + 0.004 * i;
    std::vector<double> expected;
    for (const Triangle& wall : cavity.walls) {
      if (brute_distance(wall, point) <= reach) expected.push_back(brute_distance(wall, point));
    }
    std::vector<double> found;
    buffers.view().for_each_near(point, reach,
                                 [&](Vec3 p, int) { found.push_back(norm(p - point)); });
    std::ranges::sort(expected);
    std::ranges::sort(found);
    ASSERT_THAT(found, testing::Pointwise(testing::DoubleNear(1e-12), expected));
    ASSERT_NEAR(buffers.view().distance(point, reach), found.empty() ? reach : expected[0], 1e-12);
    ASSERT_EQ(buffers.view().contains(point), view(cavity).contains(point));
  }
}

TEST(CavityView, TellsInsideFromOutsideInLineWithEdgesAndCorners) {
  const Cavity cavity = find_cavity(joined({box({-4, -4, -4}, {4, 4, 4}), box({}, {2, 2, 2})}), {});
  for (int i = 0; i < probe_directions; ++i) {
    for (const double step : {-0.01, 0.01}) {
      const Vec3 point = Vec3{2, 2, 2} + step * probe_direction(i);
      EXPECT_EQ(view(cavity).contains(point), point.x > 2);
    }
  }
  EXPECT_FALSE(view(cavity).contains({1, 1, 2}));
  EXPECT_FALSE(view(cavity).contains({NAN, 0, 0}));
}

TEST(CavityView, IsEmptyByDefault) {
  const CavityView none;
  EXPECT_FALSE(none.contains({}));
  EXPECT_EQ(none.distance({}, 3), 3);
  none.for_each_near({}, 3, [](Vec3, int) { ADD_FAILURE(); });
}

}  // namespace
}  // namespace grainpack::test
