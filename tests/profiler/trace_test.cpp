// The analysis, on traces whose right answers can be worked out by hand.
#include <gmock/gmock.h>

#include <random>

#include "analysis/core/trace.hpp"
#include "tests/profiler/recorded.hpp"

namespace meparalel::test {
namespace {

TEST(Charging, AStageLastsUntilItsKernelsEndAndTheNextDoesNotPayForThem) {
  const Profile profile =
      analyse({.seconds = 10,
               .method = Method::trace,
               .on_gpu = true,
               .names = {"queue", "wait", "kernel"},
               .spans = {{.name = 0, .begin = 0, .end = 1}, {.name = 1, .begin = 1, .end = 9}},
               .operations = {{.name = 2, .queued = 0.5, .returned = 0.6, .begin = 2, .end = 6}},
               .allocations = {{0.2, 100}, {0.4, -60}, {7, 10}}});
  const StageProfile& queue = *profile.find("queue");
  EXPECT_EQ(queue.seconds, 6);
  EXPECT_EQ(queue.host_seconds, 1);
  EXPECT_EQ(queue.gpu->idle_seconds, 2);
  EXPECT_EQ(queue.gpu->peak_bytes, 100);
  EXPECT_EQ(profile.find("wait")->seconds, 3);
  EXPECT_EQ(profile.find("wait")->gpu->peak_bytes, 50);
  EXPECT_EQ(profile.outside_seconds, 1);
}

TEST(Charging, StretchesOfRandomTracesAreApartAndAddUp) {
  std::mt19937 random(3);
  const auto some = [&] { return std::exponential_distribution<>(1e4)(random); };
  for (int round = 0; round < 200; ++round) {
    Trace trace{.method = Method::trace, .on_gpu = true, .names = {"a", "b", "c"}};
    double host = 0;
    std::array<double, 2> stream_free{};
    for (int span = 0; span < 10; ++span) {
      const double begin = host += some();
      for (auto k = random() % 4; k > 0; --k) {
        const double queued = host += some();
        double& free = stream_free[random() % 2];
        const double start = std::max(free, queued) + some();
        free = start + 3 * some();
        trace.operations.push_back({.action = random() % 3 == 0 ? Action::upload : Action::kernel,
                                    .name = random() % 3,
                                    .queued = queued,
                                    .returned = queued,
                                    .begin = start,
                                    .end = free});
      }
      host += some();
      if (round % 2 == 0)
        trace.spans.push_back({.name = random() % 3, .begin = begin, .end = host});
    }
    trace.seconds = std::max({host, stream_free[0], stream_free[1]});
    const Profile profile = analyse(trace);
    double end = 0;
    for (const Stretch& stretch : profile.timeline) {
      ASSERT_GE(stretch.begin, end);
      end = stretch.end;
    }
    double seconds = profile.outside_seconds;
    for (const StageProfile& stage : profile.stages) {
      ASSERT_LE(stage.gpu->idle_seconds, stage.seconds + 1e-12);
      seconds += stage.seconds;
    }
    ASSERT_NEAR(seconds, trace.seconds, 1e-12);
  }
}

TEST(Pauses, AreTakenOutOfAllLaterTimes) {
  Trace trace{.seconds = 120,
              .spans = {{.begin = 101, .end = 102, .cpu_seconds = 1},
                        {.begin = 102, .end = 115, .cpu_seconds = 13}},
              .marks = {{.time = 105}}};
  cut_pauses(trace, 100, {{103, 108}, {110, 111}});
  EXPECT_EQ(trace.seconds, 14);
  EXPECT_EQ(trace.spans[1].end, 9);
  EXPECT_EQ(trace.marks[0].time, 3);
  EXPECT_EQ(trace.spans[0].cpu_seconds, 1);
  EXPECT_FALSE(known(trace.spans[1].cpu_seconds));
}

/// Twenty iterations of a second each, of which a search, where there is one, takes half.
Trace iterations(int search_every, int reject_every) {
  Trace trace{.seconds = 20, .names = {"neighbors", "step"}};
  for (int k = 0; k < 20; ++k) {
    const bool searches = k % search_every == 0;
    if (searches) trace.spans.push_back({.name = 0, .begin = 1.0 * k, .end = k + 0.5});
    trace.spans.push_back({.name = 1, .begin = k + (searches ? 0.5 : 0), .end = k + 1.0});
    trace.marks.push_back({.time = k + 1.0, .accepted = (k + 1) % reject_every != 0});
  }
  return trace;
}

TEST(Rules, RejectedStepsCostTheirTime) {
  const Profile profile = analyse(iterations(10, 4));
  ASSERT_EQ(profile.findings.size(), 1);
  EXPECT_EQ(profile.findings[0].rule, "rejected_steps");
  EXPECT_DOUBLE_EQ(profile.findings[0].predicted_speedup, 20.0 / 15);
}

TEST(Rules, ListsThatLastOneIterationAreRebuiltTooOften) {
  EXPECT_NE(finding_of(analyse(iterations(1, 100)), "frequent_rebuilds"), nullptr);
  EXPECT_THAT(analyse(iterations(5, 100)).findings, testing::IsEmpty());
}

TEST(Rules, ASerialQuarterLimitsTheSpeedUpToFour) {
  const Profile profile = analyse({.seconds = 4,
                                   .threads = 8,
                                   .hardware_threads = 8,
                                   .names = {"solve", "write"},
                                   .spans = {{.name = 0, .begin = 0, .end = 3, .cpu_seconds = 24},
                                             {.name = 1, .begin = 3, .end = 4, .cpu_seconds = 1}}});
  ASSERT_EQ(profile.findings.size(), 1);
  EXPECT_EQ(profile.findings[0].stage, "write");
  EXPECT_THAT(profile.findings[0].evidence, testing::HasSubstr("4.00x"));
}

TEST(Rules, ThreadsAreAdvisedOnlyForAPackingThatCanUseThem) {
  const auto serial = [](double count) {
    return analyse({.title = "grainpack pack",
                    .seconds = 4,
                    .hardware_threads = 8,
                    .names = {"step"},
                    .spans = {{.begin = 0, .end = 4, .cpu_seconds = 4}},
                    .quality = {{"count", count}}})
        .findings;
  };
  EXPECT_THAT(serial(200), testing::IsEmpty());
  EXPECT_DOUBLE_EQ(serial(1024).at(0).predicted_speedup, 2);
  EXPECT_THAT(serial(1e5).at(0).option, testing::HasSubstr("--backend cpu"));
}

TEST(KernelNames, KeepWhatTellsKernelsApart) {
  EXPECT_EQ(kernel_name("f"), "f");
  EXPECT_EQ(kernel_name("_Z5saxpyfPKfPfi"), "saxpy");
  EXPECT_EQ(kernel_name("_ZN12_GLOBAL__N_18sum_rowsILi32EEEvPj"), "sum_rows<32>");
  EXPECT_EQ(kernel_name("_ZN2lm6device3runINS_6GatherIN9grainpack5GrainEEEEEvlT_"),
            "run<Gather<Grain>>");
  EXPECT_EQ(kernel_name("_Zbroken"), "_Zbroken");
}

}  // namespace
}  // namespace meparalel::test
