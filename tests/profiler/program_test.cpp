// Profiling as a user does it.
#include "tests/support/program.hpp"

#include <gmock/gmock.h>

#include "analysis/meparalel.hpp"
#include "lm_optimizer/exec/executor.hpp"
#include "tests/profiler/recorded.hpp"

namespace meparalel::test {
namespace {

using testing::HasSubstr;

class Profiling : public grainpack::test::Program {
 protected:
  /// The tests share the ceilings that the first of them measures.
  Profiling() { setenv("XDG_CACHE_HOME", CACHE_DIR, 1); }

  nlohmann::json stage(const char* file, const std::string& name) const {
    const auto profile = json(file);
    for (const auto& entry : profile["stages"]) {
      if (entry["name"] == name) return entry;
    }
    throw std::runtime_error("no stage " + name);
  }
};

TEST_F(Profiling, OnTheCpuUsesTimersAndLeavesThePackingAsItIs) {
  const std::string job = small + "--backend serial ";
  ASSERT_EQ(pack(job + "-o plain.vtp"), 0);
  ASSERT_EQ(
      pack(job +
           "-o a.vtp --json a.json --profile p.json --profile P.HTML --trace t.json --counters"),
      0)
      << err;
  EXPECT_EQ(scratch.read("a.vtp"), scratch.read("plain.vtp"));
  EXPECT_THAT(out, HasSubstr("Counters are read only on a GPU"));
  EXPECT_THAT(scratch.read("P.HTML"), HasSubstr("</html>"));
  EXPECT_FALSE(json("t.json")["traceEvents"].empty());
  EXPECT_EQ(json("p.json")["method"], "timers");
  const auto step = stage("p.json", "step");
  EXPECT_EQ(step["calls"], json("a.json")["iterations"]);
  EXPECT_GT(step["bytes"], 0);
  EXPECT_GT(step["roofline_share"], 0);
  EXPECT_TRUE(step["gpu"].is_null());
  EXPECT_TRUE(stage("p.json", "write")["bytes"].is_null());

  ASSERT_EQ(shell("meparalel report p.json --json again.json"), 0) << err;
  EXPECT_EQ(json("again.json")["trace"], json("p.json")["trace"]);
}

TEST_F(Profiling, ARunThatGivesUpLeavesItsProfile) {
  EXPECT_EQ(pack(small + "--backend serial -o a.vtp --time-limit 1e-9 --profile late.json"), 4);
  EXPECT_EQ(stage("late.json", "step")["calls"], 1);
  EXPECT_EQ(pack("--count 50 --solid-fraction 0.8 --backend serial --profile full.json"), 3);
  EXPECT_GT(stage("full.json", "step")["calls"], 16);
  EXPECT_EQ(files(), 2);
}

TEST_F(Profiling, ABedAtRestIsNotTriedAgainAndAgain) {
  ASSERT_EQ(pack("--count 200 --state stressed --stress 1e4 --backend serial --profile p.json"), 0);
  int in_a_row = 0;
  for (const Mark& mark : load_profile(scratch / "p.json").trace.marks) {
    in_a_row = mark.accepted ? 0 : in_a_row + 1;
    ASSERT_LT(in_a_row, 100);
  }
}

TEST_F(Profiling, RefusesABadNameBeforeTheWork) {
  EXPECT_EQ(pack(small + "-o a.vtp --profile p.txt"), 2);
  EXPECT_THAT(err, HasSubstr(".html or .json"));
  EXPECT_EQ(pack(small + "--json a.json --profile a.json"), 2);
  EXPECT_EQ(files(), 0);
}

TEST_F(Profiling, RunPassesOnTheStreamsAndTheStatus) {
  EXPECT_EQ(shell("echo in | meparalel run --json p.json -- sh -c 'cat; echo $0; exit 7' --json"),
            7);
  EXPECT_EQ(out, "in\n--json\n");
  EXPECT_THAT(err, HasSubstr("The GPU was not traced"));
  EXPECT_EQ(json("p.json")["method"], "timers");
  EXPECT_EQ(shell("meparalel run -- sh -c 'kill -TERM $$'"), 143);
  EXPECT_EQ(shell("env --ignore-signal=CHLD meparalel run -- sh -c 'exit 7'"), 7);
  EXPECT_EQ(shell("meparalel run -- ./missing"), 127);
  EXPECT_THAT(err, HasSubstr("cannot run ./missing"));
}

TEST_F(Profiling, ReportRefusesWhatIsNoWholeProfileAndKeepsIt) {
  const std::string whole = recorded_path("divergence");
  for (const auto& [make, cause] :
       {std::pair{"head -c 3000", "no whole profile"},
        {R"(sed 's/"format": 1/"format": 99/')", "use a later one"},
        {R"(sed 's/"names":\[[^]]*\]/"names":[]/')", "no whole profile"},
        {"echo [] <", "no profile"}}) {
    EXPECT_EQ(shell(fmt::format("{} '{}' > p.json; meparalel report p.json", make, whole)), 2)
        << make;
    EXPECT_THAT(err, HasSubstr(cause));
  }
  EXPECT_EQ(shell("meparalel report p.json --json ./p.json"), 2);
  EXPECT_EQ(scratch.read("p.json"), "[]\n");
}

TEST_F(Profiling, AnInnerStageTakesItsTimeFromTheOuter) {
  Profiler profiler({.gpu = false, .threads = 1});
  {
    const lm::ScopedStage outer(&profiler, "outer", {.bytes = 8});
    for (int k = 0; k < 3; ++k) const lm::ScopedStage inner(&profiler, "inner", {.flops = 5});
  }
  const lm::ScopedStage unfinished(&profiler, "last");
  const Report report = profiler.finish();
  const Profile& profile = report.profile();
  EXPECT_EQ(profile.find("outer")->calls, 1);
  EXPECT_EQ(profile.find("outer")->declared->bytes, 8);
  EXPECT_EQ(profile.find("inner")->declared->flops, 15);
  EXPECT_EQ(profile.trace.spans.size(), 8);
  for (std::size_t k = 1; k < 8; ++k) {
    EXPECT_GE(profile.trace.spans[k].begin, profile.trace.spans[k - 1].end);
  }
  EXPECT_THROW(profiler.finish(), std::logic_error);
  EXPECT_THROW(report.save(scratch / "p.txt"), std::runtime_error);
}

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

}  // namespace
}  // namespace meparalel::test
