// Profiling as a user does it.
#include <gmock/gmock.h>

#include "analysis/meparalel.hpp"
#include "tests/profiler/profiling.hpp"
#include "tests/profiler/recorded.hpp"

namespace meparalel::test {
namespace {

using testing::HasSubstr;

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

TEST_F(Profiling, RunRepeatsTheProgramUntilItFails) {
  ASSERT_EQ(shell("meparalel run --repeats 3 --json a.json -- sh -c 'echo ran'"), 0) << err;
  EXPECT_EQ(out, "ran\nran\nran\n");
  EXPECT_EQ(json("a.json")["trace"]["repeats"].size(), 3);
  ASSERT_EQ(shell("meparalel compare a.json a.json --json same.json"), 0) << err;
  EXPECT_THAT(out, HasSubstr("means of 3 and 3 runs"));
  EXPECT_EQ(json("same.json")["run"]["verdict"], "same");
  EXPECT_EQ(shell("meparalel run --repeats 3 -- sh -c 'echo ran; exit 5'"), 5);
  EXPECT_EQ(out, "ran\n");
}

TEST_F(Profiling, RunRefusesAWindowThatCannotBeBeforeItStartsTheProgram) {
  for (const char* words : {"--delay -1", "--delay nan", "--duration 0", "--duration inf",
                            "--then-stop", "--repeats 0"}) {
    EXPECT_EQ(shell(fmt::format("meparalel run {} -- echo ran", words)), 2) << words;
    EXPECT_EQ(out, "");
  }
}

TEST_F(Profiling, PlotsTheQuantityThatEndsTheRun) {
  for (const auto& [state, criterion] :
       {std::pair{"--solid-fraction 0.6", "Overlaps left"},
        {"--state stressed --stress 1e4", "Unbalanced force ratio"},
        {"--state stressed --stress 1e4 --friction 0.3", "Unbalanced force ratio"}}) {
    ASSERT_EQ(pack(fmt::format("--count 200 {} --backend serial --profile p.json --profile p.html",
                               state)),
              0)
        << err;
    const Trace trace = load_profile(scratch / "p.json").trace;
    const Mark& last = trace.marks.back();
    EXPECT_EQ(trace.names.at(last.criterion.value()), criterion);
    EXPECT_LE(last.value, last.goal) << state;
    EXPECT_GT(trace.marks.front().value, trace.marks.front().goal);
    EXPECT_THAT(scratch.read("p.html"), HasSubstr(fmt::format(">{}<", criterion)));
  }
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

}  // namespace
}  // namespace meparalel::test
