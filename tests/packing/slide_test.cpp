#include "dem/contact/slide.hpp"

#include <gmock/gmock.h>

#include <random>

namespace grainpack {
namespace {

Slide slide_among(const std::vector<Barrier>& barriers, Vec3 wanted) {
  return {wanted, 1e-12, [&](auto visit) {
            for (const Barrier& barrier : barriers) visit(barrier);
          }};
}

/// Dykstra's alternating projections, which are slow but sure.
Vec3 nearest_allowed(const std::vector<Barrier>& barriers, Vec3 shift) {
  std::vector<double> pushes(barriers.size());
  for (double most = 1; most > 1e-13;) {
    most = 0;
    for (std::size_t k = 0; k < barriers.size(); ++k) {
      const double more = std::max(-barriers[k].gap - dot(barriers[k].normal, shift), -pushes[k]);
      pushes[k] += more;
      shift = shift + more * barriers[k].normal;
      most = std::max(most, std::abs(more));
    }
  }
  return shift;
}

TEST(Slide, FindsTheNearestAllowedShift) {
  std::mt19937_64 random(1);
  std::normal_distribution normal;
  const auto any_vector = [&] { return Vec3{normal(random), normal(random), normal(random)}; };
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Barrier> barriers(trial % 12);
    for (Barrier& barrier : barriers)
      barrier = {normalized(any_vector()), 0.3 * norm(any_vector())};
    const Vec3 wanted = 2 * any_vector();
    const Slide slide = slide_among(barriers, wanted);
    ASSERT_FALSE(slide.is_squeezed()) << trial;
    EXPECT_LT(norm(slide.shift() - nearest_allowed(barriers, wanted)), 1e-8) << trial;
    Vec3 pushed = wanted;
    for (int k = 0; k < slide.count(); ++k)
      pushed = pushed + slide.push(k) * slide.support(k).normal;
    EXPECT_LT(norm(pushed - slide.shift()), 1e-12) << trial;
  }
}

TEST(Slide, StaysPutBetweenWallsThatLeaveNoRoom) {
  const Slide slide = slide_among({{{1, 0, 0}, -0.1}, {{-1, 0, 0}, 0.05}}, {0, 0, -1});
  EXPECT_TRUE(slide.is_squeezed());
  EXPECT_EQ(slide.shift(), Vec3{});
}

}  // namespace
}  // namespace grainpack
