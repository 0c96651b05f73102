// Repeated options, standard streams, and the names of files.
#include "tests/support/program.hpp"

namespace grainpack::test {
namespace {

using testing::HasSubstr;
using Arguments = Program;

std::string cuboid_obj(double low, double high) {
  std::string text;
  for (int k = 0; k < 8; ++k) {
    text += fmt::format("v {} {} {}\n", k & 4 ? high : low, k & 2 ? high : low, k & 1 ? high : low);
  }
  return text + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n";
}

TEST_F(Arguments, EachMeshIsAPartOfTheVessel) {
  scratch.write("tank.obj", cuboid_obj(0, 9));
  scratch.write("rotor.obj", cuboid_obj(3, 6));
  scratch.write("job.toml", "mesh = ['tank.obj', 'rotor.obj']\n");
  for (const std::string parts :
       {"--mesh rotor.obj --mesh tank.obj", "--mesh tank.obj --mesh rotor.obj", "job.toml"}) {
    ASSERT_EQ(pack(parts + " --solid-fraction 0.3 --threads 1 --json s.json"), 0) << err;
    EXPECT_NEAR(json("s.json")["container"]["volume"], 729 - 27, 1e-6);
  }
  EXPECT_EQ(pack("job.toml --solid-fraction 0.3 --json rotor.obj"), 2);
  EXPECT_THAT(err, HasSubstr("is an input"));
  scratch.write("job.toml", "mesh = []\n");
  EXPECT_EQ(pack("job.toml -o b.csv"), 2);
  EXPECT_THAT(err, HasSubstr("empty list"));
}

TEST_F(Arguments, ASecondValueHoldsAndDrawsAWarning) {
  ASSERT_EQ(pack(small + "--seed 4 --seed 5 --json s.json"), 0);
  EXPECT_EQ(json("s.json")["seed"], 5);
  EXPECT_THAT(err, HasSubstr("--seed is given 2 times, and only the last, 5, counts"));
  ASSERT_EQ(pack(small + "--seed 5 --seed 5 --json s.json"), 0);
  EXPECT_THAT(err, testing::Not(HasSubstr("warning")));
}

TEST_F(Arguments, AnOpenStreamIsWrittenWhereItStands) {
  ASSERT_EQ(pack(small + "-o bed.csv"), 0);
  const std::string expected = "a\n" + scratch.read("bed.csv") + "b\n";
  for (const char* target : {"-", "csv:-", "csv:/dev/stdout", "csv:/dev/fd/1"}) {
    for (const char* redirect : {">", ">>", "| cat >"}) {
      ASSERT_EQ(
          shell(fmt::format("rm -f log; {{ echo a; grainpack pack {} -o {}; echo b; }} {} log",
                            small, target, redirect)),
          0);
      EXPECT_EQ(scratch.read("log"), expected) << target << redirect;
      EXPECT_THAT(err, HasSubstr("Packed 300 spheres"));
    }
  }
}

TEST_F(Arguments, ADashIsAStandardStream) {
  ASSERT_EQ(pack(small + "-o xyz:- | grainpack inspect xyz:- --json -"), 0) << err;
  EXPECT_EQ(nlohmann::json::parse(out)["count"], 300);
  for (const std::string bad : {"-o - --json -", "-o data:- --decks", "-o b.csv --checkpoint -"}) {
    EXPECT_EQ(pack(small + bad), 2) << bad;
  }
  EXPECT_EQ(pack(small + "-o - >/dev/full"), 1);
  EXPECT_EQ(files(), 0);
}

TEST_F(Arguments, ALinkToAMissingFileIsWrittenThrough) {
  std::filesystem::create_symlink("real.csv", scratch / "link.csv");
  ASSERT_EQ(pack(small + "-o link.csv"), 0);
  EXPECT_TRUE(is_symlink(scratch / "link.csv"));
  EXPECT_THAT(scratch.read("real.csv"), testing::StartsWith("id,x"));
}

TEST_F(Arguments, ASeriesNamesItsFramesAsXmlCan) {
  ASSERT_EQ(pack(small + "--series 'gr\xE8s.pvd'"), 0) << err;
  EXPECT_THAT(scratch.read("gr\xE8s.pvd"), HasSubstr("file=\"gr_E8s_frames/000001.vtp\""));
  EXPECT_TRUE(exists(scratch / "gr_E8s_frames/000001.vtp"));
}

TEST_F(Arguments, ABadTemporaryFolderIsNamed) {
  shell("TMPDIR=/no/such grainpack speedup --counts 100 --backend serial --solver sparse");
  EXPECT_THAT(out + err, testing::AllOf(HasSubstr("/no/such"), HasSubstr("TMPDIR")));
}

TEST_F(Arguments, AnUnreachableJobLeavesNoCheckpointInTheWay) {
  const std::string job =
      "--count 100 --threads 1 --checkpoint c --checkpoint-every 1e-9 -o b.csv ";
  EXPECT_EQ(pack(job + "--solid-fraction 0.68"), 3);
  EXPECT_EQ(pack(job + "--solid-fraction 0.6"), 0) << err;
}

}  // namespace
}  // namespace grainpack::test
