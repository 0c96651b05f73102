// The recorder, on a GPU.
#include <gmock/gmock.h>

#include "lm_optimizer/exec/executor.hpp"
#include "tests/profiler/profiling.hpp"
#include "tests/profiler/recorded.hpp"

namespace meparalel::test {
namespace {

using testing::HasSubstr;

class ProfilingOnCuda : public Profiling {
  void SetUp() override {
    try {
      lm::make_executor(lm::Backend::cuda);
    } catch (const lm::BackendUnavailable& error) {
      GTEST_SKIP() << error.what();
    }
  }
};

TEST_F(ProfilingOnCuda, TracesEverySweepAndLeavesThePackingAsItIs) {
  const std::string job = "--count 5000 --solid-fraction 0.6 --backend cuda ";
  ASSERT_EQ(pack(job + "-o plain.vtp"), 0);
  ASSERT_EQ(pack(job + "-o a.vtp --json a.json --profile p.json"), 0);
  EXPECT_EQ(scratch.read("a.vtp"), scratch.read("plain.vtp"));
  ASSERT_EQ(json("p.json")["method"], "trace") << out;
  EXPECT_EQ(stage("p.json", "step")["gpu"]["kernels"][0]["launches"],
            json("a.json")["inner_iterations"]);
}

TEST_F(ProfilingOnCuda, CountsTheOperationsOfAnUnmodifiedProgram) {
  ASSERT_EQ(shell("meparalel run --counters --json p.json -- faults low_occupancy mended"), 0)
      << err;
  if (err.find("administrators") != std::string::npos) GTEST_SKIP() << err;
  const auto kernel = stage("p.json", "scramble_in_turns");
  EXPECT_EQ(kernel["calls"], 200);
  EXPECT_NEAR(kernel["counters"]["dram_bytes"].get<double>() / (200 * 8.0 * (1 << 26)), 1, 0.2);
  EXPECT_EQ(kernel["counters"]["flops"], 0);
}

TEST_F(ProfilingOnCuda, CountingLeavesThePackingAsItIs) {
  const std::string job = "--count 5000 --solid-fraction 0.5 --backend cuda ";
  ASSERT_EQ(pack(job + "-o plain.vtp"), 0);
  ASSERT_EQ(pack(job + "-o a.vtp --counters --profile p.json"), 0);
  if (out.find("administrators") != std::string::npos) GTEST_SKIP() << out;
  EXPECT_EQ(json("p.json")["method"], "counters") << out;
  EXPECT_EQ(scratch.read("a.vtp"), scratch.read("plain.vtp"));
}

/// The programs of device/cases.cu.
class CasesOnCuda : public ProfilingOnCuda {
 protected:
  Profile run(const std::string& options, const std::string& name, int status = 0) {
    EXPECT_EQ(
        shell(fmt::format("meparalel run {} --json p.json -- profiler_cases {}", options, name)),
        status)
        << err;
    return load_profile(scratch / "p.json");
  }
  bool may_not_count() const { return err.find("administrators") != std::string::npos; }
};

TEST_F(CasesOnCuda, ACountedKernelChangesEachKindOfMemoryOnlyOnce) {
  const Profile profile = run("--counters", "memories");
  if (may_not_count()) GTEST_SKIP() << err;
  EXPECT_EQ(out, "5 5 5 5\n");
  EXPECT_EQ(profile.find("tally")->calls, 5);
  EXPECT_EQ(profile.find("tally")->kernels.at(0).counted, 2);
}

TEST_F(CasesOnCuda, CountingUndoesNoLaunchOfAnotherThread) {
  run("--counters", "threads");
  EXPECT_EQ(out, "0 6\n");
  EXPECT_THAT(err, testing::Not(HasSubstr("lost")));
}

TEST_F(CasesOnCuda, AGraphsKernelsAreCountedAfterTheNodesThatTheyNeed) {
  const Profile profile = run("--counters", "graph");
  if (may_not_count()) GTEST_SKIP() << err;
  EXPECT_EQ(profile.trace.samples.size(), 3) << err;
  const Finding* finding = finding_of(profile, "strided_access");
  ASSERT_NE(finding, nullptr) << err;
  ASSERT_EQ(shell("profiler_cases line"), 0);
  EXPECT_EQ(finding->source.value().line, std::stoi(out));
  EXPECT_THAT(finding->source->file, testing::EndsWith("cases.cu"));

  run("--counters", "host_graph");
  EXPECT_EQ(out, "hhh");
  EXPECT_THAT(err, HasSubstr("The kernels of a CUDA graph were not counted"));
}

TEST_F(CasesOnCuda, RangesAreStagesAndEveryCallOfALoopIsMet) {
  const Profile profile = run("--counters", "layers");
  ASSERT_NE(profile.find("turn #"), nullptr) << err;
  EXPECT_EQ(profile.find("turn #")->calls, 20);
  EXPECT_NE(profile.find("set-up"), nullptr);
  if (may_not_count()) GTEST_SKIP() << err;
  EXPECT_NEAR(profile.find("turn #")->counters->flops() / (20 * 2101 * 2.0 * (1 << 24)), 1, 0.05);
}

TEST_F(CasesOnCuda, AFailedKernelIsReportedWithItsError) {
  EXPECT_THAT(run("", "crash").trace.cuda_error,
              testing::AllOf(HasSubstr("use_up"), HasSubstr("ILLEGAL_ADDRESS")));
  EXPECT_THAT(run("", "crash_and_abort", 134).trace.cuda_error, HasSubstr("ILLEGAL_ADDRESS"));
  run("", "refused");
  EXPECT_THAT(err, HasSubstr("CUDA refused 1 of the launches"));
  const Profile counted = run("--counters", "crash");
  if (may_not_count()) GTEST_SKIP() << err;
  EXPECT_THAT(counted.trace.cuda_error, testing::StartsWith("The kernel use_up failed"));
}

TEST_F(CasesOnCuda, AWindowHoldsOnlyItsOwnWork) {
  EXPECT_EQ(run("--capture-range", "range").find("iterate")->calls, 7);
  run("--capture-range", "memories");
  EXPECT_THAT(err, HasSubstr("before the window opened"));
  const Profile endless = run("--delay 1 --duration 0.3 --then-stop", "endless");
  EXPECT_GE(endless.trace.seconds, 0.29);
  EXPECT_EQ(endless.find("fill"), nullptr);
  EXPECT_GT(endless.find("iterate")->calls, 1);
}

}  // namespace
}  // namespace meparalel::test
