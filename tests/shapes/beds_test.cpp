// Beds of clumps and of convex grains, checked by brute force.
#include "dem/job/bodies.hpp"
#include "dem/measure/mechanics.hpp"
#include "tests/shapes/shaped_beds.hpp"
#include "tests/support/brute_forces.hpp"

namespace grainpack::test {
namespace {

class ShapedBeds : public PacksShapes {};
// Threads give the serial back end's bytes.
INSTANTIATE_TEST_SUITE_P(, ShapedBeds, testing::Values(lm::Backend::serial, lm::Backend::cuda),
                         [](const auto& test) { return std::string(lm::name(test.param)); });

TEST_P(ShapedBeds, NoShapeOverlapsInAnyContainer) {
  for (const char* shape : {"dimer:1.4", "rod:3", "clump:@stone.csv", "ellipsoid:1.6,1,0.7",
                            "capsule:2", "cylinder:1", "cylinder:0.4", "cube", "convex:@gem.obj"}) {
    for (const char* container : {"--box 5,5,5 --periodic x", "--cylinder 5,6 --fill-height 5",
                                  "--sphere 6", "--mesh @flask.obj"}) {
      const Packing packing = make_apart(fmt::format(
          "--shape {} {} --sizes uniform:0.8,1.4 --solid-fraction 0.42", shape, container));
      EXPECT_NEAR(bodies_volume(packing) / packing.container.volume(), 0.42, 0.02);
    }
  }
}

TEST_P(ShapedBeds, ReachTheirKnownDensitiesWithNoOrder) {
  for (const auto& [shape, fraction] :
       {std::pair("dimer:1.4", 0.68), std::pair("ellipsoid:1.25,1,0.8", 0.70),
        std::pair("capsule:1.5", 0.68), std::pair("cylinder:1", 0.62), std::pair("cube", 0.62)}) {
    SCOPED_TRACE(shape);
    const Packing packing =
        make_apart(fmt::format("--shape {} --count 400 --solid-fraction {}", shape, fraction));
    ASSERT_EQ(packing.body_count(), 400);
    EXPECT_NEAR(bodies_volume(packing) / packing.container.volume(), fraction, 1e-9);
    EXPECT_LT(least_body_gap(packing), 0.01);
    // For even directions, the cosine's square and fourth power have the means 1/3 and 1/5. These
    // limits are four standard errors.
    for (const Vec3 along : {Vec3{1, 0, 0}, Vec3{0, 0, 1}, Vec3{0.6, 0.64, 0.48}}) {
      double squares = 0;
      double fourths = 0;
      for (const Body& body : packing.bodies) {
        const double cosine = dot(turned(body.orientation, {0, 0, 1}), along);
        squares += std::pow(cosine, 2) / 400;
        fourths += std::pow(cosine, 4) / 400;
      }
      EXPECT_NEAR(squares, 1.0 / 3, 0.06);
      EXPECT_NEAR(fourths, 0.2, 0.054);
    }
    const Statistics statistics = measure_and_check(packing, exec());
    EXPECT_LT(std::max(statistics.orientation.nematic, statistics.orientation.cubatic), 0.15);
  }
}

TEST_P(ShapedBeds, JammedDimersAreDenseAndIsostatic) {
  const Packing packing = make_apart("--shape dimer:1.4 --count 1000");
  const Statistics statistics = measure_and_check(packing, exec());
  EXPECT_NEAR(bodies_volume(packing) / packing.container.volume(), 0.708, 0.003);
  EXPECT_NEAR(statistics.coordination, 10.2, 0.3);
  EXPECT_NEAR(statistics.touching_bodies, 8.1, 0.3);
}

/// They have fewer contacts than the 12 that their freedoms would suggest.
TEST_P(ShapedBeds, JammedEllipsoidsAreDenseAndHeld) {
  const Packing packing = make_apart("--shape ellipsoid:1.25,1,0.8 --count 120");
  EXPECT_NEAR(bodies_volume(packing) / packing.container.volume(), 0.728, 0.01);
  EXPECT_NEAR(measure_and_check(packing, exec()).coordination, 11.1, 0.5);
}

TEST_P(ShapedBeds, RingsAreNeverLinked) {
  Packing packing = make_apart("--shape clump:@ring.txt --count 60");
  EXPECT_EQ(linked_rings(packing), 0);
  // The same rings, turned at random where they are.
  for (std::size_t b = 1; b < packing.bodies.size(); ++b)
    std::swap(packing.bodies[b].orientation, packing.bodies[b - 1].orientation);
  set_rows(packing);
  EXPECT_GT(linked_rings(packing), 0);
}

TEST_P(ShapedBeds, KeepAGapAndTakeSizesAsWidths) {
  const std::string job = " --size-is width --diameter 2 --count 60 --solid-fraction 0.4 ";
  const Packing rods = make_apart("--shape rod:3,0.5" + job + "--gap 0.1 --box 9,9,auto", 0.1);
  for (const Grain& sphere : rods.grains) ASSERT_NEAR(sphere.radius, 1, 1e-12);
  const Packing capsules =
      make_apart("--shape capsule:2" + job + "--gap 0.1 --cylinder 9,auto", 0.1);
  EXPECT_NEAR(bodies_volume(capsules) / 60, std::numbers::pi * (2 + 4.0 / 3), 1e-9);
}

TEST_P(ShapedBeds, AreMadeWhenDiluteFlatOrWidelyGraded) {
  make_apart("--shape rod:8 --count 60 --solid-fraction 0.01");
  make_apart("--shape cylinder:10 --count 60 --solid-fraction 0.15");
  make_apart("--shape rod:3,0.6 --count 60 --dim 2");
  make_apart("--shape dimer:1.7 --sizes uniform:1,2 --box 14,14");
  make_apart("--shape dimer:1.4 --sizes loguniform:1,8 --count 400 --solid-fraction 0.68");
  make_apart("--shape cube --sizes loguniform:1,6 --count 200 --solid-fraction 0.6");
}

TEST_P(ShapedBeds, LoadedClumpsAreInEquilibrium) {
  for (const char* options :
       {"--state stressed --stress 1e5 --shape dimer:1.5",
        "--state stressed --stress 1e5 --shape clump:@stone.csv --friction 0.5 --cylinder 3.5,auto",
        "--state stressed --stress 100 --shape rod:3,0.5 --friction 0.3 --dim 2 --void-ratio 0.15",
        "--state settled --shape clump:@stone.csv --box 3,3,auto --periodic x",
        "--state settled --shape rod:3,0.6 --friction 0.5 --mesh @flask.obj"}) {
    SCOPED_TRACE(options);
    const std::string line = files.with_paths(
        "--unit mm --count 70 --young 1e8 --sizes uniform:0.6,1 " + std::string(options));
    const Job job = read_job(flags(line), Feedback().warn);
    const Packing packing = make(line);
    const Equilibrium found = equilibrium_of(packing, job.material);
    EXPECT_LT(found.unbalanced, 1.1e-3);
    EXPECT_LT(found.unbalanced_torque, 1.1e-3);
    EXPECT_LE(found.most_mobilized, 1);
    EXPECT_EQ(found.unsupported, 0);
    EXPECT_NEAR(measure_mechanics(packing, job.material).mean_stress / found.mean_stress, 1, 1e-3);
    if (job.stress) {
      EXPECT_NEAR(found.mean_stress / *job.stress, 1, 2e-3);
    } else {
      EXPECT_NEAR(found.support / (9.81 * 2650e-9 * bodies_volume(packing)), 1, 0.01);
    }
  }
}

/// The small sphere keeps the steps short, so the clumps take long to part as they grow.
TEST_P(ShapedBeds, ClumpsThatAreSlowToPartSettleAtTheirFullSize) {
  files.write("slow.txt", "0 0 0 1\n0 0 0 1\n1 0 0 1\n0 1 0 0.5\n0 0 0 0.2\n");
  for (const int seed : {1, 2, 3}) {
    const Packing packing =
        make(fmt::format("--shape clump:@slow.txt --count 30 --diameter 5mm --state settled --box "
                         ".02,.02,auto --seed {}",
                         seed));
    EXPECT_LT(equilibrium_of(packing, Material{}).unbalanced, 1.1e-3) << seed;
  }
}

TEST_P(ShapedBeds, WhatCannotBeMadeIsRefused) {
  EXPECT_THAT([&] { make("--shape cube --count 50"); }, Refuses("only free beds"));
  EXPECT_THAT([&] { make("--shape ellipsoid:1,2,3 --count 50 --state stressed --stress 1e5"); },
              Refuses("use a clump"));
  EXPECT_THAT([&] { make("--shape rod:2 --count 50 --state dense"); }, Refuses("only spheres"));
  EXPECT_THAT([&] { make("--shape rod:20 --count 20 --solid-fraction 0.2"); },
              Refuses("its own periodic image"));
  EXPECT_THAT([&] { make("--shape rod:20 --count 1e8 --solid-fraction 0.2"); }, Refuses("limit"));
  EXPECT_THAT([&] { make("--shape capsule:50 --count 1e8 --solid-fraction 0.05"); },
              Refuses("memory"));
  for (const char* shape : {"rod:2", "capsule:1.5"}) {
    EXPECT_THROW(make(fmt::format("--shape {} --count 30 --solid-fraction 0.8", shape)),
                 Unreachable);
  }
}

class ShapesOnThreads : public PacksShapes {};
INSTANTIATE_TEST_SUITE_P(, ShapesOnThreads, testing::Values(lm::Backend::cpu),
                         [](const auto& test) { return std::string(lm::name(test.param)); });

TEST_P(ShapesOnThreads, GiveTheSerialBytes) {
  for (const std::string shape : {"dimer:1.4", "capsule:1.5"}) {
    const std::string job = "--count 5000 --cylinder 18,auto --solid-fraction 0.5 --shape " + shape;
    EXPECT_TRUE(run(job).packing.bodies ==
                run(job, *lm::make_executor(lm::Backend::serial)).packing.bodies)
        << shape;
  }
}

}  // namespace
}  // namespace grainpack::test
