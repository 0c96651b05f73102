// Writes that fail, and writes that must not begin.

#include <csignal>
#include <fstream>

#include "dem/io/format_table.hpp"
#include "lm_optimizer/platform/files.hpp"
#include "tests/support/file_size_cap.hpp"
#include "tests/support/program.hpp"

namespace grainpack {
namespace {

using testing::HasSubstr;

class Writing : public test::Program {
 protected:
  /// Options for a file of each format that holds spheres, which is named as the format.
  std::string every_format(std::string_view except = "") {
    std::string options = "--voxel-size 0.2 ";
    for (const Format& format : formats()) {
      if (!format.can_write() || format.name == except || !format.holds.spheres ||
          std::ranges::count(names, format.name) > 0)
        continue;
      names.emplace_back(format.name);
      options += fmt::format("-o {0}:{0} ", format.name);
    }
    return options;
  }

  const std::string cubes = "--shape cube --count 50 --porosity 0.7 ";
  std::vector<std::string> names;
};

TEST_F(Writing, EveryFormatReportsAFullDiskAndKeepsTheEarlierFile) {
  const std::string outputs = every_format();
  for (const std::string& name : names) scratch.write(name, "old");
  EXPECT_EQ(shell("ulimit -f 8; grainpack pack " + small + outputs + "--json bed.json"), 1);
  for (const std::string& name : names) {
    EXPECT_THAT(err, HasSubstr("cannot write " + name + ": File too large"));
    EXPECT_EQ(scratch.read(name), "old");
  }
  EXPECT_THAT(err, HasSubstr("the other files were written"));
  EXPECT_EQ(json("bed.json")["count"], 300);
  // With the summary, and DEM-Engine's two small tables.
  EXPECT_EQ(files(), std::ssize(names) + 3);

  scratch.write("cubes.polyhedra", "old");
  EXPECT_EQ(shell("ulimit -f 8; grainpack pack " + cubes + "-o cubes.polyhedra"), 1);
  EXPECT_THAT(err, HasSubstr("cannot write cubes.polyhedra: File too large"));
  EXPECT_EQ(scratch.read("cubes.polyhedra"), "old");
}

TEST_F(Writing, ADiskThatFillsAtAnyByteIsNoticed) {
  const PackingReport report{.packing = {.container = {.bounds = {.high = {4, 4, 4}}},
                                         .grains = {{{1, 1, 1}, 0.5}, {{2, 1, 1}, 0.5}},
                                         .ids = {1, 2}}};
  for (const Format& format : formats()) {
    // These two take long to draw, and are written in one piece.
    if (format.write == nullptr) continue;
    format.write(scratch / "bed", report);
    const std::string whole = scratch.read("bed");
    for (std::size_t room = 0; room < whole.size(); room += 7) {
      const auto write = [&] {
        const test::FileSizeCap cap(room);
        format.write(scratch / "bed", report);
      };
      ASSERT_THROW(write(), std::runtime_error) << format.name << " with room for " << room;
    }
    EXPECT_TRUE(scratch.read("bed") == whole) << format.name;
  }
  // With the folder of the .pvtp's pieces.
  EXPECT_EQ(files(), 2);
}

TEST_F(Writing, ADeviceThatFailsIsReportedAndNotDeleted) {
  // A .pvtp is refused a device before the solve.
  const std::string outputs = every_format("pvtp");
  for (const std::string& name : names)
    std::filesystem::create_symlink("/dev/full", scratch / name);
  EXPECT_EQ(pack(small + outputs), 1);
  for (const std::string& name : names) {
    EXPECT_THAT(err, HasSubstr("cannot write " + name + ": No space left"));
    EXPECT_TRUE(is_symlink(scratch / name)) << name;
  }
  EXPECT_EQ(pack(cubes + "-o polyhedra:vtp"), 1);
  EXPECT_THAT(err, HasSubstr("cannot write vtp: No space left"));
}

TEST_F(Writing, AFullStandardOutputIsAnError) {
  EXPECT_EQ(pack(small + "-o bed.csv >/dev/full"), 1);
  EXPECT_THAT(err, HasSubstr("No space left"));
  EXPECT_EQ(files(), 1);
}

TEST_F(Writing, AFrameThatFailsCostsOnlyTheAnimation) {
  EXPECT_EQ(shell("ulimit -f 8; grainpack pack " + small + "--series bed.pvd --json bed.json"), 1);
  EXPECT_THAT(err, HasSubstr("cannot write bed_frames/"));
  EXPECT_EQ(json("bed.json")["count"], 300);
  EXPECT_FALSE(exists(scratch / "bed.pvd"));
}

TEST_F(Writing, APipeThatIsClosedEarlyDoesNotCostTheFiles) {
  ASSERT_EQ(pack("--count 5000 --porosity 0.7 -o csv:/dev/stdout -o bed.csv | true"), 0);
  EXPECT_EQ(std::ranges::count(scratch.read("bed.csv"), '\n'), 5001);
}

TEST_F(Writing, AnOpenStreamIsWrittenThroughAndNotReplaced) {
  ASSERT_EQ(shell("{ grainpack pack " + small + "--quiet -o csv:/dev/stdout; echo after; } >>log"),
            0)
      << err;
  EXPECT_THAT(scratch.read("log"),
              testing::AllOf(testing::StartsWith("id,x"), testing::EndsWith("\nafter\n")));
}

TEST_F(Writing, ALinkLeadsToItsFileEvenBeforeThatExists) {
  ASSERT_EQ(shell("mkdir beds && ln -s beds/first.csv bed.csv"), 0);
  ASSERT_EQ(pack(small + "-o bed.csv"), 0) << err;
  EXPECT_TRUE(is_symlink(scratch / "bed.csv"));
  EXPECT_THAT(scratch.read("beds/first.csv"), testing::StartsWith("id,x"));
}

TEST_F(Writing, AnInputIsRefusedAsAnOutputUnderAnyName) {
  ASSERT_EQ(pack(small + "-o bed.vtp -o bed.data"), 0) << err;
  scratch.write("job.toml", "diameters = 'sizes.csv'\nporosity = 0.9\n");
  scratch.write("sizes.csv", "1\n2\n");
  ASSERT_EQ(shell("ln sizes.csv hard.csv && ln -s sizes.csv soft.csv && ln -s . here && "
                  "cp bed.vtp view_container.vtp && cp " GRAINPACK_SOURCE_DIR
                  "/data/ottawa_f65.csv sand.csv && cksum *.*"),
            0);
  const std::string before = out;
  for (const char* command :
       {"pack job.toml --json job.toml", "pack job.toml -o here/sizes.csv",
        "pack job.toml -o hard.csv", "pack job.toml --bonds soft.csv",
        "inspect bed.vtp --contacts bed.vtp", "convert bed.data lammps:bed.data",
        "convert view_container.vtp new.vtp --paraview view.py", "sizes sand.csv --json sand.csv",
        "speedup job.toml -o sizes.csv"}) {
    EXPECT_EQ(shell(std::string("grainpack ") + command), 2) << command;
    EXPECT_THAT(err, HasSubstr("is an input")) << command;
  }
  shell("cksum *.*");
  EXPECT_EQ(out, before);
}

TEST_F(Writing, ASignalHandlerCanDiscardTheUnfinishedFile) {
  scratch.write("bed.csv", "old");
  const auto interrupted = [&](const std::filesystem::path& temporary) {
    std::ofstream(temporary) << "half";
    lm::discard_unfinished_file();
    EXPECT_EQ(files(), 1);
  };
  EXPECT_THROW(lm::write_file(scratch / "bed.csv", interrupted), std::runtime_error);
  EXPECT_EQ(scratch.read("bed.csv"), "old");
}

}  // namespace
}  // namespace grainpack
