// --start and --fixed.
#include "tests/mixtures/mixed_beds.hpp"
#include "tests/support/brute_bodies.hpp"

namespace grainpack::test {
namespace {

class GivenBedsTest : public Mixes {};
RUN_ON_EVERY_BACKEND(GivenBedsTest);

/// The first two overlap, and the last lies across a periodic face. The ids are in no order.
constexpr std::string_view four_grains =
    "id,x,y,z,radius\n70,2,2,1.1,1\n9,3.7,2.1,0.9,0.9\n41,5.123456789012345,5,4,1.5\n12,7.9,6,1,0."
    "8\n";
const std::string round_four = "box = [8, 8, 8];periodic = 'xy';unit = 'mm';";

double farthest_move(const Packing& before, const Packing& after) {
  double most = 0;
  for (Index i = 0; i < before.count(); ++i)
    most = std::max(most, norm(after.container.bounds.nearest_image(after.grains[i].position -
                                                                    before.grains[i].position)));
  return most;
}

TEST_P(GivenBedsTest, FixedGrainsKeepTheirBytesAndIds) {
  files.write("four.csv", four_grains);
  for (const std::string job : {"solid-fraction = 0.55", "count = 300", "allow-scale = true",
                                "origin = [0.1, -0.3, -0.1];count = 300"}) {
    Packing packing =
        mix(fmt::format("{}fixed = 'four.csv';output = 'a.csv';{}", round_four, job)).packing;
    if (!job.starts_with("origin")) {
      EXPECT_THAT(files.read("a.csv"), testing::StartsWith(std::string(four_grains) + "71,"))
          << job;
    }
    EXPECT_EQ(packing.grains[2].position.x, 5.123456789012345);
    EXPECT_TRUE(!job.ends_with("300") || packing.count() == 304) << job;
    EXPECT_TRUE(!job.ends_with("0.55") ||
                std::abs(grains_volume(packing) - 0.55 * 512) < ball(0.5));
    packing.grains.erase(packing.grains.begin());
    EXPECT_GE(least_grain_gap(packing), 0) << job;
    for (Index i = 3; i < packing.count(); ++i)
      ASSERT_GE(norm(packing.grains[i].position - Vec3{2, 2, 1.1}), 1 + packing.grains[i].radius);
  }
}

TEST_P(GivenBedsTest, GrainsThatGrowMeetFixedOnesAcrossAPeriodicFace) {
  files.write("one.csv", "x,y,z,radius\n1.05,1.05,1.05,1\n");
  const Packing packing = mix("box = [8, 8, 8];periodic = 'xyz';unit = 'mm';fixed = 'one.csv';"
                              "state = 'jammed';diameter = 0.01;count = 100;allow-scale = true")
                              .packing;
  ASSERT_EQ(packing.count(), 101);
  EXPECT_GT(least_grain_gap(packing), -1e-3);
}

TEST_P(GivenBedsTest, ABedRestsOnFixedGrains) {
  files.write("four.csv", four_grains);
  for (const std::string job :
       {"state = 'settled';count = 300;young = 1e6",
        "state = 'settled';count = 300;young = 1e6;friction = 0.5",
        "state = 'stressed';stress = 3e4;friction = 0.4;allow-scale = true;diameter = 1.2"}) {
    const PackingReport made =
        mix(fmt::format("{}fixed = 'four.csv';output = 'a.vtp';{}", round_four, job));
    EXPECT_LT(made.mechanics.value().unbalanced_force_ratio, 1e-3) << job;
    EXPECT_TRUE(job.find("stress") == job.npos ||
                std::abs(made.mechanics->mean_stress / 3e4 - 1) < 5e-3);
    EXPECT_EQ(read("a.vtp").mechanics.value().unbalanced_force_ratio,
              made.mechanics->unbalanced_force_ratio)
        << job;
  }
}

TEST_P(GivenBedsTest, RelaxingMovesOnlyWhatOverlaps) {
  files.write("four.csv", four_grains);
  const Packing before = read("four.csv", "--box 8,8,8 --periodic xy --unit mm").packing;
  const Packing after = mix(round_four + "start = 'four.csv'").packing;
  EXPECT_EQ(after.ids, before.ids);
  EXPECT_GE(least_grain_gap(after), 0);
  EXPECT_LT(farthest_move(before, after), 0.6);
  EXPECT_EQ(after.grains[2], before.grains[2]);

  const Packing clumps =
      mix("shape = 'dimer:1.5';count = 60;porosity = 0.45;output = 'a.vtp'").packing;
  EXPECT_LT(farthest_move(clumps, mix("start = 'a.vtp'").packing), 1e-12);
}

TEST_P(GivenBedsTest, ABedIsCompressedAndKeepsItsArrangement) {
  mix("count = 300;sizes = 'uniform:1,1.5';porosity = 0.7;unit = 'mm';output = 'loose.vtp'");
  const PackingReport jammed = mix("start = 'loose.vtp';state = 'jammed';output = 'jammed.vtp'");
  EXPECT_NEAR(jammed.statistics.solid_fraction, 0.643, 0.012);
  EXPECT_GE(least_grain_gap(jammed.packing), 0);
  EXPECT_EQ(jammed.packing.unit.name, "mm");
  for (const std::string friction : {"", ";friction = 0.5"}) {
    const PackingReport pressed =
        mix("start = 'jammed.vtp';state = 'stressed';stress = 1e3" + friction);
    EXPECT_NEAR(pressed.mechanics.value().mean_stress, 1e3, 5);
    EXPECT_LT(farthest_move(jammed.packing, pressed.packing), 0.5) << friction;
  }
  EXPECT_NEAR(mix("start = 'loose.vtp';porosity = 0.42").statistics.solid_fraction, 0.58, 1e-9);
}

TEST_P(GivenBedsTest, NewGrainsFillItsVoidsOrLandOnIt) {
  const Packing coarse =
      mix("box = [9, 9, 9];periodic = 'xyz';diameter = 3;porosity = 0.5;output = 'a.vtp'").packing;
  const Packing filled =
      mix("start = 'a.vtp';porosity = 0.38;[[species]];name = 'fines';diameter = 0.6;density = 900")
          .packing;
  EXPECT_NEAR(grains_volume(filled), 0.62 * 729, ball(0.3));
  EXPECT_GE(least_grain_gap(filled), 0);
  for (Index i = 0; i < filled.count(); ++i) {
    ASSERT_EQ(filled.ids[i], i + 1);
    ASSERT_EQ(filled.species[i], i < coarse.count() ? 1 : 2);
    ASSERT_EQ(filled.densities[i], i < coarse.count() ? 2650 : 900);
  }

  const std::string settle =
      "state = 'settled';young = 1e6;unit = 'mm';box = [6, 6, 'auto'];periodic = 'xy';";
  mix(settle + "count = 150;output = 'b.data'");
  const Packing topped = mix(settle + "start = 'b.data';diameter = 1.2;count = 40").packing;
  ASSERT_EQ(topped.count(), 190);
  for (Index i = 150; i < 190; ++i) EXPECT_GT(topped.grains[i].position.z, 2.5);
}

TEST_P(GivenBedsTest, ClumpsAndSpheresGoRoundEachOther) {
  const Packing clumps =
      mix("shape = 'rod:3';diameter = 2;count = 12;porosity = 0.85;output = 'a.vtp'").packing;
  for (const std::string option : {"start", "fixed"}) {
    const Packing packing = mix(option + " = 'a.vtp';diameter = 0.8;porosity = 0.5").packing;
    EXPECT_GE(least_body_gap(packing), 0) << option;
    EXPECT_TRUE(std::equal(clumps.ids.begin(), clumps.ids.end(), packing.ids.begin()));
    EXPECT_EQ(farthest_move(clumps, packing) == 0, option == "fixed");
  }
}

TEST_P(GivenBedsTest, GrainsThatSettleOnAFixedBedAreNotWedgedInIt) {
  const std::string settle = "state = 'settled';young = 1e7;unit = 'mm';box = [8, 8, 20];";
  mix(settle + "diameter = 2;count = 60;friction = 0.5;output = 'a.vtp'");
  for (const std::string job :
       {"diameter = 0.8;count = 150", "diameter = 0.8;count = 150;friction = 0",
        "diameter = 2;count = 10"}) {
    const Packing packing = mix(fmt::format("{}fixed = 'a.vtp';{}", settle, job)).packing;
    EXPECT_GT(least_grain_gap(packing), -0.01) << job;
  }
}

class GivenFiles : public testing::Test, public JobFiles {};

TEST_F(GivenFiles, IdsThatCannotBeKeptDrawAWarning) {
  files.write("one.csv", "id,x,y,z,radius\n0,6,2,6,1\n9,2,6,6,1\n");
  files.write("four.csv", four_grains);
  const Packing packing =
      pack_job(round_four + "fixed = 'one.csv';start = 'four.csv';output = 'a.data'").packing;
  EXPECT_THAT(packing.ids, testing::ElementsAre(0, 9, 79, 18, 50, 21));
  EXPECT_THAT(warnings, testing::HasSubstr("those of the start are raised by 9"));
  EXPECT_THAT(warnings, testing::HasSubstr("a.data cannot hold the grains' ids"));
  EXPECT_THAT(warnings, testing::Not(testing::HasSubstr("--young")));
}

TEST_F(GivenFiles, GrainsThatAreCaughtBetweenFixedOnesAreNotCalledJammed) {
  pack_job("box = [7, 7, 7];diameter = 2;porosity = 0.5;output = 'a.vtp'");
  EXPECT_THAT([&] { pack_job("fixed = 'a.vtp';diameter = 0.7;allow-scale = true"); },
              testing::ThrowsMessage<Unreachable>(testing::HasSubstr("caught in voids")));
}

TEST_F(GivenFiles, BadOnesAreRefusedWithTheirKey) {
  files.write("four.csv", four_grains);
  const std::pair<std::string, const char*> cases[]{
      {"box = [4, 4, 4];fixed = 'four.csv';count = 5",
       "line 2: fixed four.csv: grain 41, at 5.12346,5,4, lies outside"},
      {"fixed = 'four.csv';count = 5", "holds no container"},
      {round_four + "fixed = 'four.csv';porosity = 0.99", "a density counts all grains"},
      {round_four + "start = 'four.csv';diameter = 1;porosity = 0.99",
       "leaves no room for new ones"},
      {round_four + "start = 'four.csv';count = 5", "give their sizes too"},
      {round_four + "start = 'four.csv';shape = 'dimer:1.4'", "keep their own"},
      {round_four + "start = 'four.csv';state = 'jammed'", "needs a lid that moves"},
      {round_four + "start = 'four.csv';state = 'dense';allow-scale = true", "takes no --start"},
      {round_four + "fixed = 'four.csv';shape = 'cube';count = 5", "must be spheres or clumps"},
      {round_four + "start = 'four.csv';shape = 'cube';diameter = 1;count = 5", "differ in shape"},
      {round_four + "fixed = 'four.csv';[[layers]];height = 3", "layers make a whole new bed"},
      {"box = [9, 9, 'auto'];fixed = 'four.csv';count = 50",
       "would not follow a length that is auto"},
      {round_four + "start = 'four.csv';output = 'four.csv'", "is an input"},
  };
  for (const auto& pair : cases) EXPECT_THAT([&] { pack_job(pair.first); }, Refuses(pair.second));
}

}  // namespace
}  // namespace grainpack::test
