// Beds with friction, through their files and into the real LAMMPS, LIGGGHTS and YADE.
#include <map>

#include "dem/model/vec3.hpp"
#include "tests/states/in_program.hpp"

namespace grainpack::test {
namespace {

class FrictionFiles : public PackedFiles {};

const std::string stressed =
    "--sizes uniform:1,2 --state stressed --stress 1e5 --friction 0.5 --count 200 ";

TEST_F(FrictionFiles, InspectFindsTheSameEquilibrium) {
  for (const std::string& job :
       {stressed + "--young 7e10 --void-ratio 0.6 --restitution 0.3",
        std::string("--diameter 1 --state settled --friction 0.4 --count 150 --cylinder 5,auto")}) {
    pack(job + " -o bed.vtp -o bed.vtu -o bed.vtk -o bed.data -o bed.xyz");
    ASSERT_TRUE(succeeds("grainpack convert bed.data again.vtp --unit um"));
    const nlohmann::json made = json("bed.json");
    for (const char* file : {"bed.vtp", "bed.vtu", "bed.vtk", "bed.data", "bed.xyz", "again.vtp"}) {
      SCOPED_TRACE(file);
      ASSERT_TRUE(succeeds(fmt::format("grainpack inspect {} --json seen.json", file)))
          << scratch.read("log");
      EXPECT_THAT(scratch.read("log"), testing::Not(testing::HasSubstr("warning")));
      const nlohmann::json seen = json("seen.json");
      for (const char* same : {"material", "friction", "wall_friction", "mechanical_coordination"})
        EXPECT_EQ(seen[same], made[same]) << same;
      for (const char* ratio : {"unbalanced_force_ratio", "unbalanced_torque_ratio"})
        EXPECT_NEAR(seen[ratio], made[ratio], 1e-4);
      EXPECT_NEAR(seen["stress"][2][2].get<double>() / made["stress"][2][2].get<double>(), 1, 1e-3);
    }
  }
}

TEST_F(FrictionFiles, TheBondsBalanceEachGrain) {
  pack(stressed + "--bonds bonds.csv");
  std::map<double, Vec3> net;
  double pushes = 0;
  double most_share = 0;
  const Table bonds = table("bonds.csv", "id1,id2,gap,distance,nx,ny,nz,force,tx,ty,tz");
  for (const std::vector<double>& bond : bonds) {
    const Vec3 held{bond[8], bond[9], bond[10]};
    const Vec3 on_first = held - bond[7] * Vec3{bond[4], bond[5], bond[6]};
    net[bond[0]] = net[bond[0]] + on_first;
    net[bond[1]] = net[bond[1]] - on_first;
    pushes += bond[7];
    most_share = std::max(most_share, norm(held) / bond[7]);
  }
  double unbalanced = 0;
  for (const auto& [id, force] : net) unbalanced += norm(force) / 200;
  EXPECT_LT(unbalanced, 1e-3 * pushes / static_cast<double>(bonds.size()));
  EXPECT_NEAR(most_share, 0.475, 0.025);
}

TEST_F(FrictionFiles, NoForceIsLostInSilence) {
  pack(stressed + "-o bed.vtp -o bed.data -o bed.spheres");
  EXPECT_THAT(scratch.read("log"), testing::HasSubstr("bed.spheres has no tangential forces"));
  EXPECT_THAT(scratch.read("log"), testing::HasSubstr("default Young's modulus"));
  ASSERT_TRUE(succeeds("grainpack convert bed.vtp bed.csv"));
  EXPECT_THAT(scratch.read("log"), testing::HasSubstr("their tangential forces"));
  ASSERT_TRUE(succeeds("grainpack convert bed.vtp less.data --decks --friction 0.3"));
  EXPECT_THAT(scratch.read("log"),
              testing::HasSubstr("needs the friction that it was packed with"));
  const std::string data = scratch.read("bed.data");
  scratch.write("cut.data", data.substr(0, data.find("Velocities")));
  ASSERT_TRUE(succeeds("grainpack convert cut.data again.data --decks"));
  EXPECT_THAT(scratch.read("log"), testing::HasSubstr("may fly apart"));
}

TEST_F(FrictionFiles, ATestThatCannotBeRunIsRefusedAtOnce) {
  for (const auto& [job, cause] : std::vector<std::pair<std::string, std::string>>{
           {stressed + "-o bed.data --test triaxial", "needs --decks"},
           {stressed + "-o bed.liggghts --decks --test triaxial",
            "no output has a deck for a test"},
           {stressed + "-o bed.data --decks --test unconfined", "--state filled"},
           {stressed + "-o bed.data --decks --test oedometer --sphere 10 --allow-scale",
            "a box, or a cylinder"},
           {"--count 1e6 -o bed.data --decks --test triaxial", "--state stressed"}}) {
    EXPECT_FALSE(succeeds("grainpack pack " + job));
    EXPECT_THAT(scratch.read("log"), testing::HasSubstr(cause));
  }
}

INSTANTIATE_TEST_SUITE_P(, InProgram, testing::Values("lammps", "liggghts", "yade"),
                         [](const auto& test) { return test.param; });

TEST_P(InProgram, ABedWithFrictionKeepsItsStress) {
  for (const std::string& job :
       {stressed + "--young 7e10", stressed + "--young 7e10 --cylinder 8,auto --wall-friction 0.7",
        stressed + "--young 1e9 --sphere 10 --allow-scale",
        std::string(
            "--sizes uniform:1,2 --state settled --friction 0.5 --count 200 --box 7,7,auto")}) {
    const auto [least, most] = stress_kept(job, 2000);
    EXPECT_GT(least, 0.98) << job;
    EXPECT_LT(most, 1.02) << job;
  }
}

class LongHold : public InProgram {};
INSTANTIATE_TEST_SUITE_P(, LongHold, testing::Values("lammps"),
                         [](const auto& test) { return test.param; });

/// Few of its grains bear the load, and one that still crept would collapse only after a while.
TEST_P(LongHold, ALooseGradedBedDoesNotLiquefy) {
  EXPECT_GT(stress_kept("--state stressed --stress 1e5 --friction 0.5 --young 1e9 --sizes "
                        "uniform:1,4 --by mass --count 1000",
                        15'000)
                .first,
            0.98);
}

class LabTests : public InProgram {
 protected:
  enum Column { strain, stress, lateral_stress, void_ratio };

  Table curve(const std::string& job) {
    run(job);
    Table rows = table("bed.test.csv", "strain,stress,lateral_stress,void_ratio");
    EXPECT_EQ(rows.at(0)[strain], 0);
    EXPECT_NEAR(rows.at(0)[void_ratio], json("bed.json")["void_ratio"], 1e-5);
    return rows;
  }

  static std::vector<double> peak_of(const Table& rows) {
    return std::ranges::max(rows, {}, [](const std::vector<double>& row) { return row[stress]; });
  }
};
INSTANTIATE_TEST_SUITE_P(, LabTests, testing::Values("lammps", "yade"),
                         [](const auto& test) { return test.param; });

TEST_P(LabTests, InATriaxialCellDenseSandPeaksAndDilatesAndLooseSandContracts) {
  const Table dense = curve(stressed + "--test triaxial --relative-density 1");
  EXPECT_NEAR(dense[0][stress], 1e5, 500);
  for (const std::vector<double>& row : dense) ASSERT_NEAR(row[lateral_stress], 1e5, 5e3);
  // Spheres of this friction have a peak angle of about 30 degrees.
  EXPECT_NEAR(peak_of(dense)[stress], 3.2e5, 0.6e5);
  EXPECT_LT(dense.back()[stress], 0.9 * peak_of(dense)[stress]);
  EXPECT_GT(dense.back()[void_ratio], dense[0][void_ratio] + 0.04);
  EXPECT_NEAR(dense.back()[strain], 0.15, 0.002);

  const Table loose = curve(stressed + "--test triaxial --cylinder 8,auto");
  EXPECT_LT(loose[loose.size() / 4][void_ratio], loose[0][void_ratio] - 0.005);
  EXPECT_LT(peak_of(loose)[stress], 0.85 * peak_of(dense)[stress]);
}

TEST_P(LabTests, AnOedometerKeepsItsSidesInPlace) {
  const Table rows = curve(stressed + "--test oedometer --young 1e9 --box 8,8,auto --periodic x");
  const std::vector<double>& last = rows.back();
  EXPECT_NEAR(rows[0][lateral_stress], 1e5, 500);
  EXPECT_NEAR(last[stress], 8e5, 2e4);
  EXPECT_NEAR((1 + last[void_ratio]) / (1 + rows[0][void_ratio]), 1 - last[strain], 1e-5);
  EXPECT_NEAR(last[lateral_stress] / last[stress], 0.55, 0.15);
}

TEST_P(LabTests, ABondedBedStandsUnconfinedUntilItBreaks) {
  if (!is_yade() && !succeeds(program() + " -h | grep -w BPM"))
    GTEST_SKIP() << "this LAMMPS has no package BPM";
  const Table rows =
      curve("--state filled --sizes uniform:1,3 --box 6,6,12 --young 5e10 --test unconfined");
  // The cement's strength is a thousandth of its modulus, and without it the bed would bear
  // nothing.
  // In LAMMPS, bending breaks a bond too.
  EXPECT_NEAR(peak_of(rows)[stress] / (is_yade() ? 9e7 : 3e7), 1, 0.5);
  EXPECT_NEAR(rows[20][stress] / rows[20][strain], 3.5e10, 1.5e10);
  EXPECT_LT(rows.back()[stress], 0.8 * peak_of(rows)[stress]);
}

}  // namespace
}  // namespace grainpack::test
