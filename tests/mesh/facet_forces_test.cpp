// The force of a mesh on one grain of radius 1. An overlap d with a flat wall gives d to the 1.5.
#include <gmock/gmock.h>

#include <functional>
#include <numbers>
#include <random>

#include "dem/contact/facet_shares.hpp"
#include "dem/contact/laws.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

class MeshWall {
 public:
  explicit MeshWall(const Mesh& mesh) : cavity_(find_cavity(mesh, {})), buffers_(*exec_, cavity_) {}

  Vec3 force_at(Vec3 centre) const {
    const FacetShares<HertzLaw> facets(buffers_.view(), centre, 1);
    Vec3 force;
    for (int k = 0; k < facets.count(); ++k) {
      const FacetTouch& touch = facets.touch(k);
      force = force + facets.share(k) * std::pow(touch.overlap, 1.5) * touch.normal;
    }
    return force;
  }

  /// The largest change of the force over a billionth of a path, as a share of the largest force.
  /// Each step of the path is halved again and again, towards the side that changes more.
  double largest_jump(const std::function<Vec3(double)>& path) const {
    constexpr int steps = 50;
    double strongest = 0;
    double jump = 0;
    for (int step = 0; step < steps; ++step) {
      std::array<double, 2> ends{1.0 * step / steps, (step + 1.0) / steps};
      std::array<Vec3, 2> forces{force_at(path(ends[0])), force_at(path(ends[1]))};
      strongest = std::max(strongest, norm(forces[0]));
      while (ends[1] - ends[0] > 1e-9) {
        const double middle = (ends[0] + ends[1]) / 2;
        const Vec3 force = force_at(path(middle));
        const int calm = norm(force - forces[0]) < norm(force - forces[1]) ? 0 : 1;
        ends[calm] = middle;
        forces[calm] = force;
      }
      jump = std::max(jump, norm(forces[1] - forces[0]));
    }
    return jump / strongest;
  }

 private:
  std::unique_ptr<lm::Executor> exec_ = lm::make_executor(lm::Backend::serial);
  Cavity cavity_;
  CavityBuffers buffers_;
};

Vec3 on_circle(double radius, double angle, double z) {
  return {radius * std::cos(angle), radius * std::sin(angle), z};
}

double facet_angle(int sides) { return 2 * std::numbers::pi / sides; }

Mesh rod_in_a_box(int sides) {
  return joined({box({-20, -20, -20}, {20, 20, 20}), cylinder(3, -5, 5, sides)});
}

TEST(FacetForces, AFlatWallIsOneContactHoweverItIsCut) {
  const MeshWall can(cylinder(7, 0, 9, 40));
  for (const double overlap : {1e-6, 1e-3, 0.25}) {
    for (const double x : {0.0, 1e-4, 0.02, 0.3, 3.0}) {
      const Vec3 force = can.force_at({x, 0.3 * x, 1 - overlap});
      EXPECT_LT(norm(force - Vec3{0, 0, std::pow(overlap, 1.5)}), 1e-7 * norm(force)) << x;
    }
  }
}

TEST(FacetForces, WallsAtRightAnglesAreContactsOfTheirOwn) {
  const Vec3 force = MeshWall(box({0, 0, 0}, {9, 9, 9})).force_at({0.99, 0.96, 0.9999});
  EXPECT_LT(norm(force - Vec3{1e-3, 8e-3, 1e-6}), 1e-12);
}

TEST(FacetForces, DoNotJumpOverConcaveCreases) {
  for (const int sides : {3, 4, 6, 12, 36, 72, 128}) {
    const MeshWall can(cylinder(7, 0, 9, sides));
    const double angle = facet_angle(sides);
    for (const double overlap : {1e-4, 0.01, 0.1}) {
      // Along one facet into the corner, and out along the next; and the same on the floor.
      const double corner = 7 - (1 - overlap) / std::cos(angle / 2);
      for (const double z : {4.0, 1 - overlap}) {
        const auto path = [&](double t) {
          const Vec3 start{corner, 0, z};
          return start +
                 std::abs(t - 0.47) * (on_circle(corner, t < 0.47 ? -angle : angle, z) - start);
        };
        EXPECT_LT(can.largest_jump(path), 1e-3) << sides << " sides, overlap " << overlap;
      }
    }
  }
}

TEST(FacetForces, DoNotJumpOverConvexCreases) {
  for (const int sides : {3, 4, 12, 72}) {
    const MeshWall bin(rod_in_a_box(sides));
    for (const double overlap : {1e-4, 0.01, 0.1}) {
      const auto round_edge = [&](double t) {
        return Vec3{3, 0, 1} + on_circle(1 - overlap, (t - 0.47) * (facet_angle(sides) + 0.02), 0);
      };
      const auto over_corner = [&](double t) {
        return Vec3{3, 0, 5} +
               (1 - overlap) * Vec3{std::cos(2 * t - 0.2), 0, std::sin(2 * t - 0.2)};
      };
      EXPECT_LT(bin.largest_jump(round_edge), 1e-5) << sides << " sides, overlap " << overlap;
      EXPECT_LT(bin.largest_jump(over_corner), 1e-5) << sides << " sides, overlap " << overlap;
    }
  }
}

// A ring of eight facets or more can share a load in several ways, whose forces differ slightly.
TEST(FacetForces, JumpByAThousandthAtMostInTheThroatOfACone) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution shift(-0.02, 0.02);
  for (const int sides : {4, 7, 12, 96}) {
    for (const double slope : {0.27, 0.47, 1.0}) {
      const MeshWall nozzle(revolved({{0, 0}, {10 * slope, 10}, {0, 10}}, sides));
      const double seat = 0.97 * std::hypot(1, 1 / (slope * std::cos(facet_angle(sides) / 2)));
      const Vec3 from{shift(random), shift(random), seat + shift(random)};
      const Vec3 to{shift(random), shift(random), seat + shift(random)};
      EXPECT_LT(nozzle.largest_jump([&](double t) { return from + t * (to - from); }),
                sides < 8 ? 1e-7 : 1e-3)
          << sides << " sides, slope " << slope;
    }
  }
}

TEST(FacetForces, TendToThoseOfTheSmoothWall) {
  constexpr double overlap = 0.02;
  for (const int sides : {128, 512, 2048}) {
    const MeshWall can(cylinder(7, 0, 9, sides));
    const MeshWall bin(rod_in_a_box(sides));
    const double angle = facet_angle(sides);
    // A facet is turned by up to half its angle, and lies within the circle by its sagitta.
    const double bound = angle / 2 + 1.6 * 7 * angle * angle / 8 / overlap;
    for (int k = 0; k < 20; ++k) {
      const Vec3 out = on_circle(1, 0.13 * k * angle, 0);
      const Vec3 smooth = std::pow(overlap, 1.5) * out;
      const Vec3 height{0, 0, 3};
      EXPECT_LT(norm(can.force_at((6 + overlap) * out + height) + smooth), bound * norm(smooth));
      EXPECT_LT(norm(bin.force_at((4 - overlap) * out + height) - smooth), bound * norm(smooth));
    }
  }
}

}  // namespace
}  // namespace grainpack::test
