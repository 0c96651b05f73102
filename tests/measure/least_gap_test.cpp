#include <gtest/gtest.h>

#include "dem/measure/body_contacts.hpp"
#include "tests/measure/known_beds.hpp"
#include "tests/support/brute_bodies.hpp"

namespace grainpack::test {
namespace {

LeastGap least_gap_of(const Packing& packing, double contact_gap = 1e-3) {
  return measure_least_gap(packing,
                           SortedBed(bounding_spheres(packing), packing.container.bounds, 1, 1),
                           list_contacts(packing, contact_gap, 1), contact_gap);
}

TEST(LeastGap, IsThatOfAllPairsAndWalls) {
  Container cell = container_of("box", {5, 4, 6});
  cell.bounds.periodic = {true, true, false};
  const std::vector<Container> containers{cell, container_of("annulus", {9, 3, 5}),
                                          container_of("sphere", {14}, 2)};
  for (unsigned seed = 0; seed < 18; ++seed) {
    const Container& container = containers[seed % 3];
    const Packing packing =
        scattered(container, 150, 0.05, 0.8, seed, std::array{-0.05, 0.03, 0.9}[seed / 3 % 3]);
    double grains = infinity;
    double walls = infinity;
    for (const Grain& a : packing.grains) {
      walls = std::min(walls, room_at(container, a.position) - a.radius);
      for (const Grain* b = packing.grains.data(); b != &a; ++b) {
        const Vec3 apart = nearest_image(container.bounds, a.position - b->position);
        grains = std::min(grains, norm(apart) - a.radius - b->radius);
      }
    }
    const LeastGap found = least_gap_of(packing, seed < 9 ? 0 : 0.1);
    EXPECT_NEAR(found.grains.value(), grains, 1e-12) << seed;
    EXPECT_NEAR(found.walls.value(), walls, 1e-12) << seed;
  }
}

TEST(LeastGap, MayLieBetweenSmallGrainsThatAreNoContact) {
  const Packing packing{
      .container = container_of("box", {30, 30, 30}),
      .grains = {{{6, 6, 6}, 5}, {{16.5, 6, 6}, 5}, {{25, 25, 25}, 0.5}, {{26.25, 25, 25}, 0.5}}};
  EXPECT_EQ(least_gap_of(packing, 0.1).grains, 0.25);
}

TEST(LeastGap, OfALoneGrainIsToItsImageOrToAnObstacle) {
  Packing lone{.container = container_of("box", {7, 8, 9}), .grains = {{{3, 4, 4}, 1}}};
  EXPECT_FALSE(least_gap_of(lone).grains);
  lone.container.bounds.periodic = {true, true, true};
  EXPECT_EQ(least_gap_of(lone).grains, 5);
  EXPECT_FALSE(least_gap_of(lone).walls);
  lone.container = with_obstacles(
      lone.container, {make_obstacle(ObstacleKind::sphere, std::vector{1.0, 3.0, 4.0, 7.0}, 3)});
  EXPECT_EQ(least_gap_of(lone).walls, 1.5);
}

TEST(LeastGap, IsBetweenTheBodiesOfClumps) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    Container tube = container_of("cylinder", {6, 5});
    tube.bounds.periodic[2] = seed % 2 == 0;
    const Packing packing = with_shape(scattered(tube, 60, 0.5, 0.9, seed, seed < 3 ? 0 : -0.6),
                                       {"rod", {3, 0.3}}, seed);
    const LeastGap found = least_gap_of(packing);
    EXPECT_NEAR(found.grains.value(), least_body_gap(packing), 1e-12);
    EXPECT_NEAR(found.walls.value(), least_body_wall_gap(packing), 1e-12);
  }
}

TEST(LeastGap, IsTheTrueDistanceOfConvexBodies) {
  // Two cubes of side 1. The second is turned by 45 degrees about z, and points an edge at the
  // first.
  const double radius = std::cbrt(0.75 / std::numbers::pi);
  const double half_angle = std::numbers::pi / 8;
  for (const double apart : {1.15, 1.5, 4.0}) {
    Packing cubes{.container = container_of("box", {9, 4, 4}),
                  .shapes = {make_shape({"cube", {}}, 3)},
                  .bodies = {{{{2, 2, 2}, radius}, {}},
                             {{{2 + apart, 2, 2}, radius},
                              {std::cos(half_angle), {0, 0, std::sin(half_angle)}}}}};
    set_rows(cubes);
    const LeastGap found = least_gap_of(cubes);
    EXPECT_NEAR(found.grains.value(), apart - 0.5 - std::sqrt(0.5), 1e-6);
    EXPECT_NEAR(found.walls.value(), 2 - std::sqrt(0.5), 1e-9);
  }
  for (unsigned seed = 0; seed < 3; ++seed) {
    const Packing capsules = with_shape(
        scattered(container_of("cylinder", {5, 4}), 30, 0.7, 0.7, seed), {"capsule", {2}}, seed);
    const LeastGap found = least_gap_of(capsules);
    EXPECT_NEAR(found.grains.value(), least_body_gap(capsules), 1e-3);
    EXPECT_NEAR(found.walls.value(), least_body_wall_gap(capsules), 1e-3);
  }
}

}  // namespace
}  // namespace grainpack::test
