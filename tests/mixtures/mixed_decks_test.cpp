// Mixtures, obstacles and fixed grains in the real LAMMPS, LIGGGHTS and YADE.
#include "tests/mixtures/mixed_beds.hpp"
#include "tests/states/in_program.hpp"

namespace grainpack::test {
namespace {

class MixturesInProgram : public InProgram {
 protected:
  std::string job_file(const std::string& job) const {
    return scratch.write("job.toml", with_lines(job));
  }

  /// Rows of species, radius, mass and the way that each grain has gone, in SI units.
  Table after(const std::string& job, int steps) {
    run(job, is_yade() ? fmt::format(R"(sim.run({}, True)
with open("seen", "w") as out:
    for body in (sim.bodies[row] for row in range(len(grains))):
        print(body.material.label[8:], body.shape.radius, body.state.mass, body.state.displ().norm(), file=out)
)",
                                     steps)
                       : fmt::format(R"deck(compute way all displace/atom
dump seen all custom {0} seen.dump type radius mass c_way[4]
dump_modify seen sort id
run {0}
)deck",
                                     steps));
    if (!is_yade()) {
      EXPECT_TRUE(succeeds("(tac seen.dump | sed '/^ITEM/,$d' | tac > seen)"));
    }
    scratch.write("seen.csv", "seen\n" + scratch.read("seen"));
    return table("seen.csv", "seen");
  }
};
INSTANTIATE_TEST_SUITE_P(, MixturesInProgram, testing::Values("lammps", "liggghts", "yade"),
                         [](const auto& test) { return test.param; });

double mean_way(const Table& rows) {
  double sum = 0;
  for (const auto& row : rows) sum += row.at(3) / (2 * row[1]);
  return sum / rows.size();
}

TEST_P(MixturesInProgram, AStressedMixtureKeepsItsStress) {
  for (const std::string job :
       {"count = 250",
        "box = [8, 8, 'auto'];count = 250;wall-friction = 0.2;obstacle = 'cylinder:3,4,4'",
        "box = [9, 9, 9];periodic = 'xyz';allow-scale = true;obstacle = ['sphere:5,0.5,1,1', "
        "'box:4,4,4,6,7,6']"}) {
    const auto [least, most] = stress_kept(
        job_file(fmt::format("state = 'stressed';stress = 3e4;{}{}", job, rough_and_smooth)),
        is_yade() ? 400 : 2000);
    EXPECT_GT(least, 0.98) << job;
    EXPECT_LT(most, 1.02) << job;
  }
}

TEST_P(MixturesInProgram, ABedStaysOnFixedGrainsThatHangInTheAir) {
  scratch.write("two.csv", "id,x,y,z,radius\n8,2,2,2,1\n3,3.8,2.5,2.2,1\n");
  const Table rows =
      after("--fixed two.csv --box 6,6,auto --state settled --young 1e6 --friction 0.5 --count 200",
            3000);
  ASSERT_EQ(rows.size(), 202);
  EXPECT_EQ(rows[0][3] + rows[1][3], 0);
  EXPECT_LT(mean_way(rows), 1e-3);
}

class SoilInLammps : public MixturesInProgram {};
INSTANTIATE_TEST_SUITE_P(, SoilInLammps, testing::Values("lammps"),
                         [](const auto& test) { return test.param; });

TEST_P(SoilInLammps, TheLayeredExampleStaysAtRestWithItsMasses) {
  const Table rows = after(GRAINPACK_SOURCE_DIR "/examples/layered_soil.toml", 4000);
  ASSERT_EQ(rows.size(), json("bed.json")["count"]);
  const std::array densities{2650, 2650, 1100};
  for (const auto& row : rows)
    ASSERT_NEAR(row[2] / ball(row[1]) / densities.at(std::lround(row[0]) - 1), 1, 1e-4);
  EXPECT_LT(mean_way(rows), 1e-3);
}

TEST_F(PackedFiles, TheExamplesOfMixturesRun) {
  const std::pair<const char*, double> examples[]{
      {"electrode", 0.94}, {"concrete", 0.7}, {"fuel_compact", 0.97}, {"added_fines", 0.835}};
  for (const auto& [name, first_share] : examples) {
    ASSERT_TRUE(succeeds(fmt::format("grainpack pack {}/examples/{}.toml -o a.csv --json a.json",
                                     GRAINPACK_SOURCE_DIR, name)))
        << scratch.read("log");
    EXPECT_NEAR(json("a.json")["species"][0]["mass_share"], first_share, 0.002) << name;
    EXPECT_EQ(json("a.json")["max_overlap"], 0) << name;
  }
}

}  // namespace
}  // namespace grainpack::test
