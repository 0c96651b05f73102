// Small forms of the jobs in docs/validation.md. Small beds scatter more, so the bounds are wider.
#include <numbers>

#include "dem/measure/mechanics.hpp"
#include "dem/measure/statistics.hpp"
#include "dem/measure/structure.hpp"
#include "dem/mesh/cavity.hpp"
#include "tests/packing/packs.hpp"
#include "tests/support/brute_forces.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

using testing::AllOf;
using testing::Gt;
using testing::HasSubstr;
using testing::Lt;

auto Between(double low, double high) { return AllOf(Gt(low), Lt(high)); }

double fraction_of(const Packing& packing) {
  return grains_volume(packing) / packing.container.volume();
}

/// The largest relative difference from the middle quantiles of uniform:low,high.
double misfit_to_uniform(const Packing& packing, double low, double high) {
  double most = 0;
  for (Index i = 0; i < packing.count(); ++i) {
    const double wanted = high - (high - low) * (i + 0.5) / packing.count();
    most = std::max(most, std::abs(2 * packing.grains[i].radius / wanted - 1));
  }
  return most;
}

class States : public Packs {
 protected:
  Statistics statistics(const Packing& packing) { return measure(packing, exec()); }
};
RUN_ON_EVERY_BACKEND(States);

TEST_P(States, AJobWithNoFractionJamsEqualSpheres) {
  const Packing packing = pack("--count 500");
  EXPECT_EQ(packing.state, State::jammed);
  EXPECT_EQ(packing.size_scale, 1);
  for (const Grain& grain : packing.grains) ASSERT_EQ(grain.radius, 0.5);
  EXPECT_THAT(fraction_of(packing), Between(0.632, 0.655));
  EXPECT_THAT(statistics(packing).coordination, Between(5.9, 6.3));
  EXPECT_LT(statistics(packing).rattler_fraction, 0.06);
  EXPECT_LT(measure_structure(packing, 1e-3, 1).order.global, 0.1);
  EXPECT_LT(least_grain_gap(packing), 1e-8);
}

TEST_P(States, DiscsOfTwoSizesJamAtTheirKnownDensity) {
  const Packing packing = pack("--count 500 --dim 2 --sizes classes:1=50,1.4=50");
  EXPECT_THAT(fraction_of(packing), Between(0.833, 0.853));
  EXPECT_THAT(statistics(packing).coordination, Between(3.9, 4.3));
}

TEST_P(States, LogNormalSpheresJamNearFarrsValue) {
  EXPECT_NEAR(fraction_of(pack("--count 500 --sizes lognormal:1,0.3")), 0.671, 0.015);
}

TEST_P(States, TradingSizesPacksDenserAndKeepsEverySize) {
  const Packing packing = pack("--count 400 --sizes uniform:1,2 --state dense");
  EXPECT_GT(fraction_of(packing), 0.685);
  EXPECT_LT(misfit_to_uniform(packing, 1, 2), 1e-12);
  EXPECT_LT(fraction_of(pack("--count 400 --sizes uniform:1,2")), 0.67);
}

TEST_P(States, AnAutoLengthFollowsAndTheSizesDoNot) {
  for (const char* state : {"jammed", "dense"}) {
    const Packing packing =
        pack(fmt::format("--count 200 --sizes uniform:1,2 --cylinder 9,auto --state {}", state));
    EXPECT_EQ(packing.container.bounds.extent().x, 9);
    EXPECT_LT(misfit_to_uniform(packing, 1, 2), 1e-12);
    EXPECT_GT(statistics(packing).coordination, 5.3);
  }
}

TEST_P(States, InAFixedContainerTheCountFollowsAndTheSizesNearlyStay) {
  const Packing packing = pack("--sphere 12 --sizes uniform:1,2");
  EXPECT_NEAR(packing.size_scale, 1, 0.005);
  EXPECT_LT(misfit_to_uniform(packing, packing.size_scale, 2 * packing.size_scale), 1e-12);
  EXPECT_GT(statistics(packing).coordination, 5.3);
}

TEST_P(States, AllowScaleLetsAGivenCountFillAFixedContainer) {
  const Packing packing =
      pack("--box 1e-3,1e-3,1e-3 --count 200 --state jammed --allow-scale true");
  EXPECT_EQ(packing.count(), 200);
  EXPECT_EQ(2 * packing.grains[0].radius, packing.size_scale);
  EXPECT_THAT(fraction_of(packing), Between(0.54, 0.64));
}

TEST_P(States, FillingClosesGapsAndKeepsTheSizeLimits) {
  const Packing packing = pack("--state filled --sizes uniform:1,6 --box 14,14,14 --periodic xy");
  const Statistics measured = statistics(packing);
  EXPECT_GT(fraction_of(packing), 0.73);
  EXPECT_GT(measured.coordination, 7.5);
  EXPECT_GE(measured.smallest_diameter, 1);
  EXPECT_LE(measured.largest_diameter, 6);
}

TEST_P(States, TheDenseSolverFillsAsWellAsTheSparseOne) {
  const std::string job = "--state filled --sizes uniform:1,4 --box 18,18 --solver ";
  const Packing dense = pack(job + "dense");
  const Packing sparse = pack(job + "sparse");
  EXPECT_NEAR(fraction_of(dense), fraction_of(sparse), 0.02);
  EXPECT_NEAR(statistics(dense).coordination, statistics(sparse).coordination, 0.3);
  // Discs whose sizes are fixed jam with 4.
  EXPECT_GT(statistics(dense).coordination, 4.6);
}

TEST_P(States, AStressedBedBearsTheStressInEquilibrium) {
  for (const auto& [job, stress] : {std::pair{"--count 300", 1e5},
                                    {"--count 300 --box 0.01,0.01,auto", 1e5},
                                    {"--cylinder 0.01,0.01", 1e3},
                                    {"--count 300 --dim 2", 50.0}}) {
    const Packing packing =
        run(fmt::format("--state stressed --sizes uniform:1mm,2mm --stress {} {}", stress, job))
            .packing;
    const Equilibrium found = equilibrium_of(packing);
    EXPECT_NEAR(found.mean_stress, stress, 2e-3 * stress) << job;
    EXPECT_LT(found.unbalanced, 1e-3) << job;

    const Mechanics reported = measure_mechanics(packing, {});
    EXPECT_NEAR(reported.mean_stress, found.mean_stress, 1e-9 * stress) << job;
    EXPECT_NEAR(reported.unbalanced_force_ratio, found.unbalanced, 1e-9) << job;
  }
}

TEST_P(States, ASettledBedRestsOnItsFloor) {
  for (const char* job : {"--cylinder 0.04,auto --count 300", "--box 0.1,0.2 --count 250",
                          "--box 0.03,0.03,0.1 --periodic xy --fill-height 0.04"}) {
    const Packing packing =
        run(fmt::format("--state settled --sizes uniform:4mm,6mm {}", job)).packing;
    double weight = 0;
    double top = 0;
    for (const Grain& grain : packing.grains) {
      weight += 9.81 * 2650 * 4 / 3 * std::numbers::pi * std::pow(grain.radius, 3);
      top = std::max(top, grain.position[packing.container.up] + grain.radius);
    }
    const Equilibrium found = equilibrium_of(packing);
    EXPECT_NEAR(found.support, weight, 0.01 * weight) << job;
    EXPECT_LT(found.unbalanced, 1e-3) << job;
    EXPECT_EQ(packing.container.fill_height, top) << job;
  }
}

TEST_P(States, NoGrainOfASettledBedIsLeftInMidAir) {
  for (const char* job : {"--sizes loguniform:1,20 --box 63,70,auto --count 232",
                          "--sizes loguniform:1,10 --box 25,25,auto --count 400",
                          "--sizes classes:1=9,8=1 --box 60,auto --count 200",
                          "--diameter 10 --box 50,50,50 --count 110"}) {
    const Packing packing = run(fmt::format("--unit mm --state settled {}", job)).packing;
    EXPECT_EQ(equilibrium_of(packing).unsupported, 0) << job;
  }
  EXPECT_THAT(warnings, testing::Not(HasSubstr("rest")));
}

TEST_P(States, AStressedBedComesToRestInACanOfAnyFacets) {
  const Scratch scratch;
  for (const int sides : {36, 72, 128}) {
    const Packing packing =
        run("--unit mm --sizes uniform:1.2,1.6 --state stressed --stress 1e5 --mesh " +
            scratch.write("can.obj", obj(cylinder(4, 0, 12, sides))).string())
            .packing;
    EXPECT_NEAR(equilibrium_of(packing).mean_stress, 1e5, 200) << sides;
    EXPECT_LT(equilibrium_of(packing).unbalanced, 1e-3) << sides;
  }
}

TEST_P(States, GrainsWedgedInANarrowTubeStillSettle) {
  const Packing packing =
      run("--unit mm --state settled --diameter 5 --box 12,12,auto --count 100").packing;
  EXPECT_LT(measure_mechanics(packing, {}).unbalanced_force_ratio, 1e-3);
}

TEST_P(States, AFillHeightIsALidForABedUnderStress) {
  const Packing packing =
      run("--unit mm --sizes uniform:1,2 --sphere 12 --fill-height 8 --state stressed --stress 1e5")
          .packing;
  const Mechanics mechanics = measure_mechanics(packing, {});
  EXPECT_NEAR(mechanics.mean_stress, 1e5, 200);
  EXPECT_LT(mechanics.unbalanced_force_ratio, 1e-3);
}

TEST_P(States, AFillHeightIsMetToOneGrain) {
  const Packing packing =
      run("--state settled --diameter 5 --unit mm --sphere 50 --fill-height 22").packing;
  EXPECT_NEAR(packing.container.fill_height.value_or(0), 22, 5);
}

TEST_P(States, EveryStateKeepsInsideAMesh) {
  const std::string hopper =
      fmt::format("--mesh {}/examples/hopper.obj --unit mm ", GRAINPACK_SOURCE_DIR);
  for (const char* job : {"--diameter 45", "--sizes uniform:30,80 --state filled",
                          "--diameter 30 --state settled --count 100"}) {
    const Packing packing = run(hopper + job).packing;
    const double overlap = traits(packing.state).bears_load ? 0.01 : 0;
    for (const Grain& grain : packing.grains) {
      ASSERT_GE(brute_distance(packing.container.cavity->walls, grain.position),
                (1 - overlap) * grain.radius)
          << job;
    }
    EXPECT_GT(statistics(packing).coordination, 5) << job;
  }
}

TEST_P(States, OneSeedGivesOneBedWhateverTheThreads) {
  if (GetParam() == lm::Backend::serial) GTEST_SKIP() << "it is the reference";
  const auto again = lm::make_executor(GetParam(), 1);
  for (const char* job : {"--count 600 --dim 2 --sizes uniform:1,2 --state dense",
                          "--box 45,45 --sizes uniform:0.5,3 --state filled"}) {
    EXPECT_TRUE(run(job).packing.grains == run(job, *again).packing.grains) << job;
  }
}

TEST_P(States, WhatCannotBeReachedIsSaidSo) {
  const auto fails = [](const char* cause) {
    return testing::ThrowsMessage<Unreachable>(HasSubstr(cause));
  };
  // One grain is too few for this box, and two are too many.
  EXPECT_THAT([&] { run("--box 1.3,1.3,1.3"); }, fails("no jammed bed"));
  EXPECT_THAT([&] { run("--state settled --unit mm --box 5,5,5 --count 132"); },
              fails("the container has only 5"));
}

TEST(StateRules, JobsAtOddsWithTheirStateAreRefused) {
  const auto exec = lm::make_executor(lm::Backend::serial);
  for (const auto& [job, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--state jammed", "give --count"},
           {"--state jammed --count 100 --porosity 0.4", "goes with --state free only"},
           {"--count 100 --gap 0.1", "--gap goes with"},
           {"--state dense --count 100 --box 5,5,5", "--allow-scale"},
           {"--count 100 --box 6,6,6 --allow-scale true", "--allow-scale goes with"},
           {"--count 100 --solver dense", "--solver dense goes with"},
           {"--count 100 --stress 1e5", "--stress goes with"},
           {"--state stressed --count 100", "needs --stress"},
           {"--state stressed --count 100 --stress 1e8", "Hertz"},
           {"--state settled --count 100", "needs a floor"},
           {"--state settled --count 100 --box 5,5,auto --periodic z", "needs a floor"},
           {"--state settled --box 5,5,5", "either --count or --fill-height"},
           {"--state settled --box 5,5,5 --count 900", "times the container's volume"},
           {"--state settled --box 5,5,auto --count 100 --young 100", "crush"},
           {"--state filled --sizes uniform:1,3", "fixed size"},
           {"--state filled --sizes uniform:1,3 --box 9,9,9 --count 50", "takes no --count"},
           {"--state filled --box 9,9,9", "range of sizes"},
           {"--state loose --count 100", "jammed or dense"}}) {
    const std::string line = job;
    EXPECT_THAT([&] { generate(read_job(flags(line), [](const std::string&) {}), *exec); },
                Refuses(cause))
        << line;
  }
}

}  // namespace
}  // namespace grainpack::test
