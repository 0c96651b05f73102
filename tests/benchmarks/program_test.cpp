// The program `meparalel`, as a user runs it.
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "analysis/calibrate/probes.hpp"
#include "analysis/harness/machine.hpp"

namespace meparalel {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

/// Hides any GPU from CUDA and from the offload runtime.
constexpr const char* no_gpu = "CUDA_VISIBLE_DEVICES=-1";

class Program : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { fs::remove_all(folder_); }

  int shell(const std::string& command) const {
    const int status = std::system(("cd '" + folder_ + "' && " + command).c_str());
    return WEXITSTATUS(status);
  }
  int run(const std::string& arguments, const std::string& environment = "") const {
    const fs::path program = fs::canonical("/proc/self/exe").parent_path() / "meparalel";
    return shell(environment + " '" + program.string() + "' " + arguments + " >out 2>err");
  }
  std::string read(const std::string& name) const {
    std::ifstream file(folder_ + "/" + name);
    return {std::istreambuf_iterator<char>(file), {}};
  }
  bool has(const std::string& name, const std::string& text) const {
    return read(name).find(text) != std::string::npos;
  }

 private:
  std::string folder_ = fs::temp_directory_path() / "meparalel-test-XXXXXX";
};

TEST_F(Program, BenchWithNoGpuRunsTheRestAndSaysWhatItLeftOut) {
  ASSERT_EQ(run("bench --quick --json b.json -o b.html", no_gpu), 0) << read("err");
  const json result = json::parse(read("b.json"));
  EXPECT_EQ(result.at("format"), 1);
  // Thirteen in serial, five in OpenMP, and OpenBLAS. No fallback to the host is among them.
  EXPECT_EQ(result.at("runs").size(), 19);
  for (const json& row : result.at("runs")) {
    EXPECT_EQ(row.at("verified"), true) << row;
    EXPECT_EQ(row.at("on_gpu"), false) << row;
    EXPECT_GT(row.at("seconds"), 0) << row;
    EXPECT_GT(row.at("bytes"), 0) << row;
    EXPECT_GT(row.at("flops"), 0) << row;
    EXPECT_NE(row.at("device"), "") << row;
  }
  EXPECT_GT(result.at("sweep").size(), 3 * 19);
  EXPECT_EQ(result.at("left_out").size(), 4);
  for (const char* file : {"out", "b.html"}) {
    for (const std::string model : {"openmp-target", "openacc", "cuda", "cublas"}) {
      EXPECT_TRUE(has(file, "Left out: " + model)) << file << " " << model;
    }
    EXPECT_TRUE(has(file, "Development time itself is not measured"));
  }
  const std::string page = read("b.html");
  EXPECT_LT(page.find("In the mean of 5 kernels, OpenMP runs"), page.find("This was a quick run"));
  EXPECT_LT(page.find(">effort (lines changed"), page.find("<table"));
  EXPECT_TRUE(has("b.html", "This was a quick run"));
  EXPECT_TRUE(has("b.html", "<td>meparalel bench --quick --json b.json -o b.html<"));
}

TEST_F(Program, BenchTakesOneSizeAColdCacheAndAChoiceOfModels) {
  ASSERT_EQ(run("bench --models openmp heat --quick --size 33 --cache cold --json b.json"), 0);
  const json result = json::parse(read("b.json"));
  EXPECT_EQ(result.at("cache"), "cold");
  ASSERT_EQ(result.at("sweep").size(), 2);
  const json& openmp = result.at("runs").at(1);
  EXPECT_EQ(openmp.at("model"), "openmp");
  EXPECT_EQ(openmp.at("size"), 33);
  EXPECT_EQ(openmp.at("flops"), 50 * 31 * 31 * 4);

  if (!fs::exists(KERNELS_DIR)) GTEST_SKIP() << "the sources are not on this machine";
  const std::string heat = "'" KERNELS_DIR "/heat/'";
  shell("grep -cvE '^ *(//|$)' " + heat + "openmp.cpp >lines");
  shell("diff " + heat + "serial.cpp " + heat + "openmp.cpp | grep -c '^>' >changed");
  EXPECT_EQ(openmp.at("lines"), std::stoi(read("lines")));
  EXPECT_EQ(openmp.at("lines_changed"), std::stoi(read("changed")));
}

TEST_F(Program, CalibrateWithNoGpuMeasuresTheCpuAndSaysWhatItLeftOut) {
  ASSERT_EQ(run("calibrate --quick --threads 2 --json c.json -o c.html", no_gpu), 0) << read("err");
  const json result = json::parse(read("c.json"));
  EXPECT_EQ(result.at("machine").at("threads"), 2);
  for (const char* ceiling : {"bandwidth", "fp32", "fp64", "integer"}) {
    EXPECT_GT(result.at("ceilings").at("cpu").at(ceiling).at("median"), 0);
  }
  EXPECT_TRUE(result.at("ceilings").at("gpu").is_null());
  EXPECT_TRUE(has("out", "Left out: the GPU's"));
  EXPECT_TRUE(has("c.html", "<svg"));
  EXPECT_TRUE(has("c.html", "This was a quick run"));
}

TEST_F(Program, RefusesBadInput) {
  for (const auto& [arguments, message] :
       {std::pair{"bench matmull", "choose from matmul"},
        {"bench --models opencl", "no model 'opencl'"},
        {"bench fft --models openacc", "is written in openacc"},
        {"bench --size 100", "one kernel"},
        {"bench heat --size 2", "heat takes 3 to"},
        {"bench heat --size big", "--size"},
        {"bench --cache tepid", "--cache"},
        {"bench -o report.txt", ".html"},
        {"calibrate --json missing/c.json", "cannot write missing/c.json"},
        {"calibrate --threads 0", "--threads"},
        {"", "calibrate"}}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_TRUE(has("err", message)) << read("err");
  }
}

class ProgramOnGpu : public Program {
 protected:
  void SetUp() override {
    Program::SetUp();
    const Machine opened = open_machine();
    if (opened.gpu.empty()) GTEST_SKIP() << opened.no_gpu;
    gpu_name = opened.gpu;
  }

  std::string gpu_name;
};

TEST_F(ProgramOnGpu, CalibrateRunsEveryProbe) {
  ASSERT_EQ(run("calibrate --quick --json c.json"), 0) << read("out") << read("err");
  const json result = json::parse(read("c.json"));
  EXPECT_EQ(result.at("ceilings").at("gpu").at("device"), gpu_name);
  EXPECT_EQ(result.at("limits").size(), 6);
  EXPECT_EQ(result.at("effects").size(), 7);
}

TEST_F(ProgramOnGpu, BenchNamesTheGpuAndNeverShowsAFallback) {
  ASSERT_EQ(run("bench heat --quick --cache cold --models cuda,openmp-target --json b.json",
                "OMP_TARGET_OFFLOAD=disabled"),
            0)
      << read("out") << read("err");
  const json result = json::parse(read("b.json"));
  ASSERT_EQ(result.at("runs").size(), 2);
  EXPECT_EQ(result.at("runs").at(1).at("model"), "cuda");
  EXPECT_EQ(result.at("runs").at(1).at("device"), gpu_name);
  EXPECT_EQ(result.at("left_out").at(0).at("what"), "openmp-target");
}

TEST(Probes, CatchOneWrongWord) {
  std::vector<unsigned> memory(4096);
  const probe::Words words{memory.data(), memory.size()};
  probe::cpu_fill(words, 3);
  EXPECT_NO_THROW(probe::cpu_read(words, 3, nullptr));
  memory.back() += 1;
  EXPECT_THROW(probe::cpu_read(words, 3, nullptr), std::runtime_error);
}

}  // namespace
}  // namespace meparalel
