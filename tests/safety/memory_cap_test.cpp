// The program under a cap on its memory. The sanitizers cannot run under one.
#include <fstream>

#include "dem/files/mesh_file.hpp"
#include "dem/model/limits.hpp"
#include "tests/support/program.hpp"

namespace grainpack {
namespace {

using testing::HasSubstr;

class MemoryCap : public test::Program {
 protected:
  int capped(int megabytes, const std::string& command) {
    return shell(fmt::format("ulimit -v {}; grainpack {}", megabytes * 1000, command));
  }

  void expect_refused(const std::string& command, const std::string& cause) {
    EXPECT_EQ(capped(1000, command + " --threads 1 --json bed.json"), 2) << command;
    EXPECT_THAT(err, HasSubstr(cause)) << command;
  }

  /// A hole makes up the length, and takes no room on the disk.
  void lengthen(const char* name, std::string_view start, std::int64_t length) {
    resize_file(scratch.write(name, start), length);
  }

  /// Ends in a hole, so that the file cannot be loaded to be counted.
  void repeat(const char* name, std::string_view start, std::string_view line, Index times) {
    std::string lines;
    for (int k = 0; k < 10'000; ++k) lines += line;
    std::ofstream file(scratch.write(name, start), std::ios::app);
    for (Index done = 0; done < times; done += 10'000) file << lines;
    file.close();
    resize_file(scratch / name, limits::mesh_file_bytes);
  }
};

TEST_F(MemoryCap, JobsPastTheLimitsAreRefused) {
  const std::string job = "pack --backend cpu --porosity 0.4 ";
  expect_refused(job + "--count 2e8", "from 1 to 130000000");
  expect_refused(job + "--count 1e8", "of main memory");
  expect_refused(job + "--box 1e4,1e4,1e4", "the limit is 1.3e+08");
  expect_refused(job + "--count 1e5 --solver dense", "Use --solver sparse");
  expect_refused(job + "--count 1e5 --sizes loguniform:1,1e5", "the limit is 10000");
}

TEST_F(MemoryCap, LongFilesAreRefusedUnread) {
  lengthen("long.csv", "1\n", std::int64_t{20} << 30);
  for (const char* command : {"pack ", "pack --sieve ", "pack --diameters ", "inspect ",
                              "inspect vtp:", "inspect vtk:", "inspect data:", "inspect xyzd:"}) {
    expect_refused(command + std::string("long.csv"), "larger than the limit");
  }
  lengthen("long.csv", "1\n", std::int64_t{2} << 30);
  expect_refused("inspect long.csv", "larger than the free memory");
  expect_refused("pack --diameters /dev/zero", "binary");
}

TEST_F(MemoryCap, MeshesOfTooManyTrianglesAreRefusedUnloaded) {
  const Index many = limits::mesh_triangles + 10'000;
  const std::string ply =
      " 1.0\nelement vertex 1\nproperty float x\nelement face {}\n"
      "property list uchar int vertex_indices\nend_header\n";
  lengthen("binary.stl", "", limits::mesh_file_bytes);
  lengthen("binary.ply", "ply\nformat binary_little_endian" + fmt::format(fmt::runtime(ply), many),
           limits::mesh_file_bytes);
  repeat("text.stl", "solid\n", "facet\n", many);
  repeat("text.obj", "", "f 1 2 3 4\n", many / 2);
  repeat("text.ply", "ply\nformat ascii" + fmt::format(fmt::runtime(ply), many / 2) + "0\n", "4\n",
         many / 2);
  for (const char* name : {"binary.stl", "binary.ply", "text.stl", "text.obj", "text.ply"}) {
    expect_refused(std::string("pack --mesh ") + name, "limit of 10000000 triangles");
  }
}

TEST_F(MemoryCap, TablesOfTooManyGrainsAreRefusedUnloaded) {
  repeat("many.csv", "diameter\n", "1\n", limits::grains + 1);
  expect_refused("pack --diameters many.csv", "limit of 130000000 grains");
  expect_refused("inspect many.csv", "limit of 130000000 grains");
}

TEST_F(MemoryCap, ARowOfTooManyCellsIsRefused) {
  scratch.write("wide.csv", std::string(limits::text_file_bytes - 1, ',') + "1");
  EXPECT_EQ(capped(600, "sizes wide.csv"), 2);
  EXPECT_THAT(err, HasSubstr("10000 rows or columns"));
}

TEST_F(MemoryCap, RunningOutIsAClearErrorAndKeepsTheEarlierFile) {
  // The libraries' share of the address space differs between systems.
  int least = 20;
  while (capped(least, "--version") != 0) ASSERT_LT(least += 10, 2000);
  scratch.write("bed.vtp", "old");
  // This passes the estimate of its memory, which leaves the libraries out.
  EXPECT_EQ(capped(least + 10, fmt::format("pack --backend serial --porosity 0.4 -o bed.vtp "
                                           "--count {}",
                                           (least + 10) * 1100)),
            1);
  EXPECT_THAT(err, HasSubstr("out of memory"));
  EXPECT_EQ(scratch.read("bed.vtp"), "old");
  EXPECT_EQ(files(), 1);
}

}  // namespace
}  // namespace grainpack
