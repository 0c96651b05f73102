// The program as a user meets it: exit status, messages and files.
#include "tests/support/program.hpp"

namespace grainpack {
namespace {

namespace fs = std::filesystem;
using test::Program;
using testing::HasSubstr;

TEST_F(Program, WritesThePackingAndItsSummaries) {
  ASSERT_EQ(pack(small + "--diameter 2mm -o bed.vtp -o csv:bed.txt --json bed.json"), 0) << err;
  EXPECT_THAT(out, HasSubstr("Packed 300 spheres with no overlap"));
  EXPECT_THAT(out, HasSubstr("0.002 m"));
  EXPECT_THAT(err, HasSubstr("using back end"));
  EXPECT_THAT(scratch.read("bed.vtp"), HasSubstr("NumberOfVerts=\"300\""));
  EXPECT_EQ(files(), 3);

  const nlohmann::json summary = json("bed.json");
  const double side = std::cbrt(300 * M_PI / 6 / 0.55) * 0.002;
  EXPECT_EQ(summary["format"], 1);
  EXPECT_EQ(summary["max_overlap"], 0);
  EXPECT_NEAR(summary["container"]["max"][1], side, 1e-15);
  EXPECT_NEAR(summary["solid_fraction"], 0.55, 1e-12);
  EXPECT_GT(summary["seconds"]["total"], summary["seconds"]["solve"]);
  for (const char* key : {"state", "count", "dim", "seed", "backend", "solver", "coordination",
                          "rattler_fraction", "size_scale", "iterations", "inner_iterations"}) {
    EXPECT_TRUE(summary.contains(key)) << key;
  }
  const std::string table = scratch.read("bed.txt");
  EXPECT_THAT(table, testing::StartsWith("id,x,y,z,radius"));
  EXPECT_EQ(std::ranges::count(table, '\n'), 301);
}

TEST_F(Program, OneSeedGivesTheSameBytesWithAnyThreadCount) {
  const std::string job = "--count 3000 --sizes uniform:1,3 --porosity 0.4 --backend cpu ";
  ASSERT_EQ(pack(job + "--threads 1 -o a.vtp -o a.csv"), 0);
  ASSERT_EQ(pack(job + "--threads 3 -o b.vtp -o b.csv"), 0);
  EXPECT_TRUE(scratch.read("a.vtp") == scratch.read("b.vtp"));
  EXPECT_TRUE(scratch.read("a.csv") == scratch.read("b.csv"));
}

TEST_F(Program, ConvertsAndInspectsWhatItPacked) {
  const std::string cylinder = "--cylinder 9,8 --unit mm ";
  ASSERT_EQ(pack(cylinder + "--count 500 --density 900 -o a.vtp -o a.csv --json a.json"), 0) << err;
  ASSERT_EQ(shell("grainpack convert a.vtp b.vtk && grainpack convert b.vtk vtu:b && "
                  "grainpack convert vtu:b b.vtp -o b.csv"),
            0)
      << err;
  EXPECT_TRUE(scratch.read("a.vtp") == scratch.read("b.vtp"));
  EXPECT_TRUE(scratch.read("a.csv") == scratch.read("b.csv"));

  ASSERT_EQ(shell("grainpack inspect a.csv --json b.json " + cylinder), 0) << err;
  EXPECT_THAT(out, HasSubstr("508.938 mm^3"));
  for (const char* key : {"count", "container", "solid_fraction", "coordination", "diameters"}) {
    nlohmann::json inspected = json("b.json");
    for (const char* more : {"mean", "sauter"}) inspected["diameters"].erase(more);
    EXPECT_EQ(inspected[key], json("a.json")[key]) << key;
  }
  EXPECT_FALSE(json("b.json").contains("seconds"));
  EXPECT_EQ(shell("grainpack inspect a.csv"), 2);
  EXPECT_EQ(shell("grainpack convert a.vtp a.vtp"), 2);
}

TEST_F(Program, AFailedRunHasItsStatusAndLeavesFilesAlone) {
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {small + "--diameter -1", 2, "must be positive"},
      {small + "--colour red", 2, "--colour"},
      {small + "-o missing/bed.csv", 2, "its folder does not exist"},
      {small + "--json .", 2, "it is a folder"},
      {small + "-o bed.docx", 2, "cannot tell the format"},
      {small + "-o ./old.csv", 2, "named for two outputs"},
      {small + "--sieve old.csv", 2, "is an input"},
      {"no-such-job.toml", 2, "cannot read no-such-job.toml"},
      {"--count 2500 --solid-fraction 0.8", 3, "cannot be reached"},
      {small + "--time-limit 1e-9", 4, "time limit"}};
  const std::string old = "Size (mm),Percent passing\n1,0\n2,100\n";
  scratch.write("old.csv", old);
  for (const auto& [options, status, cause] : cases) {
    EXPECT_EQ(pack(options + " -o old.csv"), status) << options;
    EXPECT_THAT(err, HasSubstr(cause));
    EXPECT_EQ(out, "");
    EXPECT_EQ(scratch.read("old.csv"), old);
    EXPECT_EQ(files(), 1);
  }
}

TEST_F(Program, AWriteThatFailsKeepsTheOldFileAndTheOtherOutputs) {
  for (const std::string name : {"bed.csv", "bed.vtp"}) {
    scratch.write(name, "old");
    EXPECT_EQ(shell("trap '' XFSZ; ulimit -f 8; grainpack pack --backend serial " + small +
                    "--json bed.json -o " + name),
              1);
    EXPECT_THAT(err, HasSubstr("cannot write " + name));
    EXPECT_EQ(scratch.read(name), "old");
    EXPECT_EQ(json("bed.json")["count"], 300);
  }
  EXPECT_EQ(files(), 3);
}

TEST_F(Program, WritesThroughALinkAndIntoAPipe) {
  scratch.write("real.csv", "old");
  ASSERT_EQ(shell("ln -s real.csv link.csv && grainpack pack --quiet " + small +
                  "-o link.csv -o csv:/dev/stdout | cat"),
            0);
  EXPECT_TRUE(fs::is_symlink(scratch / "link.csv"));
  EXPECT_THAT(out, testing::StartsWith("id,"));
  EXPECT_EQ(out, scratch.read("real.csv"));
  EXPECT_EQ(err, "");
}

TEST_F(Program, CudaWithoutAGpuIsAnErrorAndAutoSaysWhatItChose) {
  const std::string hidden = "CUDA_VISIBLE_DEVICES= grainpack pack -o bed.csv " + small;
  EXPECT_EQ(shell(hidden + "--backend cuda"), 2);
  EXPECT_THAT(err, HasSubstr("use --backend cpu"));
  EXPECT_EQ(shell(hidden), 0);
  EXPECT_THAT(err, HasSubstr("using back end cpu"));
}

TEST_F(Program, ShowsAProgressBarOnATerminalOnly) {
  ASSERT_EQ(shell("script -qec 'grainpack pack -o bed.csv " + small + "' /dev/null </dev/null"), 0);
  EXPECT_THAT(out, HasSubstr("...]"));
  ASSERT_EQ(pack("-o bed.csv " + small), 0);
  EXPECT_THAT(err, testing::Not(HasSubstr("...]")));
}

TEST_F(Program, LoadsTheAlgebraLibrariesOnlyForTheDenseSolver) {
  const std::string traced = "LD_DEBUG=files grainpack pack -o bed.csv --count 20 --porosity 0.6 ";
  ASSERT_EQ(shell(traced), 0);
  EXPECT_THAT(err, testing::Not(testing::ContainsRegex("blas|cusolver")));
  ASSERT_EQ(shell(traced + "--solver dense"), 0);
  EXPECT_THAT(err, HasSubstr("blas"));
}

TEST_F(Program, SizesShowsHowAFileWasRead) {
  ASSERT_EQ(
      shell("grainpack sizes " GRAINPACK_SOURCE_DIR "/data/ottawa_f65.csv --unit mm --json s.json"),
      0)
      << err;
  EXPECT_NEAR(json("s.json")["d50"], 0.1990, 5e-5);
  EXPECT_THAT(out, HasSubstr("passing"));
}

TEST_F(Program, TheExampleJobsRunAtSmallSize) {
  const std::vector<std::pair<std::string, std::string>> jobs{
      {"triaxial.toml --count 500 --relative-density 0 -o bed.data", "cylinder"},
      {"hopper.toml --sizes uniform:16mm,24mm", "mesh"},
      {"pellets.toml", "cylinder"},
      {"packed_bed.toml --count 500", "cylinder"}};
  for (const auto& [job, shape] : jobs) {
    ASSERT_EQ(pack("-o bed.vtp --json bed.json " GRAINPACK_SOURCE_DIR "/examples/" + job), 0)
        << err;
    EXPECT_EQ(json("bed.json")["container"]["shape"], shape);
    EXPECT_GE(json("bed.json")["count"], 500);
  }
}

TEST_F(Program, TheCurveFitExampleFindsTheSandsSize) {
  ASSERT_EQ(shell("curve_fit"), 0);
  // The curve passes 63.2% at its size parameter, and the sieve data do so at 0.217 mm.
  EXPECT_NEAR(std::stod(out.substr(out.find(' '))), 0.217, 0.005);
}

TEST_F(Program, HelpHasExamples) {
  EXPECT_EQ(pack("--help"), 0);
  EXPECT_THAT(out, HasSubstr("grainpack pack --sieve"));
  EXPECT_EQ(shell("grainpack"), 2);
}

}  // namespace
}  // namespace grainpack
