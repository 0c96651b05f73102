// The parts of the recorder that need no GPU.
#include <gmock/gmock.h>

#include <random>

#include "analysis/core/profile.hpp"
#include "analysis/core/recording/launch_sampler.hpp"
#include "analysis/core/recording/nvtx_ranges.hpp"

namespace meparalel::test {
namespace {

using namespace ::testing;

/// The numbers of the counted launches, for a kernel with one grid whose launches take these times.
std::vector<std::size_t> counted_of(const std::vector<double>& seconds, double other_kernels = 0) {
  LaunchSampler sampler;
  std::vector<std::size_t> counted;
  double all = other_kernels;
  for (std::size_t k = 0; k < seconds.size(); ++k) {
    if (sampler.take(1000, all)) counted.push_back(k);
    sampler.set_seconds(k, seconds[k]);
    all += seconds[k];
  }
  return counted;
}

TEST(LaunchSampler, MeetsTheHeavyCallOfALoopOfAnyLength) {
  for (std::size_t period = 2; period <= 40; ++period) {
    for (std::size_t place = 0; place < period; ++place) {
      std::vector<double> seconds(8 * period, 1e-4);
      for (std::size_t k = place; k < seconds.size(); k += period) seconds[k] = 5e-3;
      ASSERT_THAT(counted_of(seconds),
                  Contains(Truly([&](std::size_t k) { return k % period == place; })))
          << period << " " << place;
    }
  }
}

TEST(LaunchSampler, CountsLaunchesThatStandForMostOfTheTimeOfRandomLoops) {
  std::mt19937 random(11);
  for (int round = 0; round < 300; ++round) {
    std::vector<double> loop(2 + random() % 12);
    for (double& one : loop) one = 1e-4 * std::pow(3, random() % 4);
    std::vector<double> seconds;
    seconds.reserve(60 * loop.size());
    for (std::size_t k = 0; k < 60 * loop.size(); ++k)
      seconds.push_back(loop[k % loop.size()] * std::uniform_real_distribution(0.95, 1.05)(random));
    const std::vector<std::size_t> counted = counted_of(seconds);
    double all = 0;
    double met = 0;
    for (const double one : loop) {
      all += one;
      met +=
          std::ranges::any_of(counted, [&](std::size_t k) { return loop[k % loop.size()] == one; })
              ? one
              : 0;
    }
    ASSERT_GT(met / all, 0.8) << round;
    ASSERT_LE(counted.size(), 10);
  }
}

TEST(LaunchSampler, SpendsNoCountsOnLaunchesThatAreAlikeOrSlight) {
  EXPECT_THAT(counted_of(std::vector(10'000, 1e-3)), ElementsAre(0, 1));
  EXPECT_THAT(counted_of({1e-5, 1e-5, 1e-3, 1e-5, 1e-3, 1e-3, 1e-3, 1e-3, 1e-3}, 100),
              ElementsAre(0, 1));
  LaunchSampler sampler;
  std::vector<bool> counted;
  for (const double threads : {32.0, 32.0, 32.0, 1e6, 1e6})
    counted.push_back(sampler.take(threads, 0));
  EXPECT_THAT(counted, ElementsAre(true, true, false, true, false));
}

Trace launching_at(std::initializer_list<double> times) {
  Trace trace{.seconds = 100, .method = Method::trace, .on_gpu = true, .names = {"kernel"}};
  for (const double time : times)
    trace.operations.push_back(
        {.queued = time, .returned = time + 0.1, .begin = time + 0.1, .end = time + 0.5});
  return trace;
}

std::vector<std::string> spans_in(const Trace& trace) {
  std::vector<std::string> spans;
  spans.reserve(trace.spans.size());
  for (const Span& span : trace.spans)
    spans.push_back(trace.names[span.name] + (span.resumed ? "+" : " ") +
                    std::to_string(std::lround(span.end)));
  return spans;
}

TEST(NvtxStages, AreTheInnermostRangesOfTheThreadThatLaunches) {
  Trace trace = launching_at({5, 12, 25, 50});
  add_nvtx_spans(trace,
                 {{"inner", 1, {20, 30}},
                  {"outer", 1, {10, 40}},
                  {"loader", 2, {1, 8}},
                  {"open", 1, {90, INFINITY}}},
                 0);
  EXPECT_THAT(spans_in(trace),
              ElementsAre("(before the GPU) 5", "(no range) 10", "outer 20", "inner 30", "outer+40",
                          "(no range) 50", "(after the GPU) 90", "open 100"));
  const Profile profile = analyse(trace);
  EXPECT_EQ(profile.find(stage::unranged)->gpu->launches, 2);
  EXPECT_EQ(profile.find("outer")->calls, 1);
  EXPECT_NEAR(profile.outside_seconds, 0, 1e-9);
}

TEST(NvtxStages, AreNoneIfNoRangeHoldsWork) {
  Trace trace = launching_at({50});
  add_nvtx_spans(trace, {{"parse", 1, {1, 8}}}, 0);
  EXPECT_THAT(trace.spans, IsEmpty());
  EXPECT_NE(analyse(trace).find("kernel"), nullptr);
}

TEST(NvtxStages, JoinTheTurnsOfALoopButNotAFewLayers) {
  Trace trace = launching_at({1.5, 50});
  std::vector<NvtxRange> ranges{{"conv1", 1, {60, 61}}, {"conv2", 1, {61, 62}}};
  for (int k = 1; k < 30; ++k)
    ranges.push_back({"step " + std::to_string(k), 1, {1.0 * k, k + 1.0}});
  add_nvtx_spans(trace, ranges, 0);
  const Profile profile = analyse(trace);
  EXPECT_EQ(profile.find("step #")->calls, 29);
  EXPECT_NE(profile.find("conv2"), nullptr);
}

TEST(NvtxStages, CoverTheWindowOnceHoweverRangesCross) {
  std::mt19937 random(2);
  const auto some = [&] { return std::uniform_real_distribution(0.0, 110.0)(random); };
  for (int round = 0; round < 200; ++round) {
    Trace trace = launching_at({20, 40, 60});
    std::vector<NvtxRange> ranges{{"all", 1, {15, 45}}};
    for (int k = 0; k < 6; ++k) {
      const double one = some();
      const double other = some();
      ranges.push_back({std::string(1, static_cast<char>('a' + k)),
                        1 + random() % 2,
                        {std::min(one, other), std::max(one, other)}});
    }
    add_nvtx_spans(trace, ranges, 10);
    double end = 10;
    for (const Span& span : trace.spans) {
      ASSERT_EQ(span.begin, end);
      ASSERT_GT(span.end, span.begin);
      end = span.end;
    }
    ASSERT_EQ(end, 100);
  }
}

}  // namespace
}  // namespace meparalel::test
