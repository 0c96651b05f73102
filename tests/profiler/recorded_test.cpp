// The analysis, on what an H100 recorded.
#include "tests/profiler/recorded.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "analysis/core/profile_report.hpp"

namespace meparalel::test {
namespace {

class PlantedFault : public testing::TestWithParam<const char*> {};

TEST_P(PlantedFault, RanksFirstAndIsGoneFromTheTwinAndGainsAsPredicted) {
  const std::string fault = GetParam();
  const Profile faulty = recorded(fault);
  const Profile mended = recorded(fault + "_mended");
  ASSERT_FALSE(faulty.findings.empty());
  const Finding& first = faulty.findings.front();
  EXPECT_EQ(first.rule, fault);
  EXPECT_EQ(finding_of(mended, fault), nullptr);

  const auto within_twice = testing::AllOf(testing::Gt(0.5), testing::Lt(2));
  EXPECT_THAT(first.saved_seconds / (faulty.trace.seconds - mended.trace.seconds), within_twice);
  EXPECT_THAT(first.predicted_speedup / (faulty.trace.seconds / mended.trace.seconds),
              within_twice);
}

INSTANTIATE_TEST_SUITE_P(Recorded, PlantedFault,
                         testing::Values("strided_access", "bank_conflicts", "divergence",
                                         "low_occupancy", "tiny_launches", "needless_copies"));

TEST(Recorded, CountersAgreeWithWhatTheSourceDoes) {
  // 400 times, each of 2^26 threads loads a word and stores it, in integer arithmetic alone.
  constexpr double threads = 400.0 * (1 << 26);
  const Profile by_rows = recorded("strided_access_mended");
  const Counters& counters = *by_rows.find("scramble_matrix")->counters;
  EXPECT_NEAR(counters.wanted_bytes() / (8 * threads), 1, 1e-6);
  EXPECT_NEAR(counters.dram_bytes() / (8 * threads), 1, 0.05);
  EXPECT_EQ(counters.flops(), 0);
  EXPECT_NEAR(counters.coalescing(), 1, 1e-3);
  // Down the columns, each word has a sector of its own.
  EXPECT_NEAR(recorded("strided_access").find("scramble_matrix")->counters->coalescing(), 0.125,
              1e-3);
  EXPECT_NEAR(recorded("divergence").find("churn_by_kind")->counters->threads_per_warp(), 8, 0.5);
}

TEST(Recorded, EachBoundIsToldFromTheOthers) {
  EXPECT_EQ(recorded("strided_access_mended").find("scramble_matrix")->bound, Bound::memory);
  EXPECT_EQ(recorded("divergence_mended").find("churn_by_kind")->bound, Bound::compute);
  EXPECT_EQ(recorded("low_occupancy").find("scramble_in_turns")->bound, Bound::latency);
  EXPECT_EQ(recorded("tiny_launches").find("scramble_in_turns")->bound, Bound::launch);
  EXPECT_EQ(recorded("needless_copies").find(stage::transfers)->bound, Bound::transfer);
  EXPECT_EQ(recorded("pack").find("write")->bound, Bound::host);
}

TEST(Recorded, StagesAddUpToTheRunAndToTheGpusWork) {
  for (const char* name : {"pack", "pack_counters", "needless_copies"}) {
    const Profile profile = recorded(name);
    double seconds = 0;
    double busy = 0;
    for (const StageProfile& stage : profile.stages) {
      seconds += stage.seconds;
      busy += stage.gpu->kernel_seconds + stage.gpu->copy_seconds;
    }
    EXPECT_THAT(seconds / profile.trace.seconds,
                testing::AllOf(testing::Gt(0.95), testing::Lt(1 + 1e-9)))
        << name;
    double all = 0;
    for (const Operation& operation : profile.trace.operations) all += operation.seconds();
    EXPECT_NEAR(busy / all, 1, 0.01) << name;
  }
}

TEST(Recorded, TheStepHasOneLaunchForEachSweep) {
  const Profile profile = recorded("pack");
  int sweeps = 0;
  for (const Mark& mark : profile.trace.marks) sweeps += mark.inner_iterations;
  const KernelProfile& kernel = profile.find("step")->kernels.front();
  EXPECT_THAT(kernel.name, testing::HasSubstr("Sweep"));
  EXPECT_EQ(kernel.launches, sweeps);
}

TEST(Recorded, TheAlgorithmsFaultsAreFoundWhereTheyAre) {
  EXPECT_NE(finding_of(recorded("pack_small"), "small_job"), nullptr);
  EXPECT_NE(finding_of(recorded("pack_dense"), "dense_for_sparse"), nullptr);
  const Profile large = recorded("pack");
  EXPECT_EQ(large.findings.front().rule, "serial_share");
  EXPECT_EQ(finding_of(large, "small_job"), nullptr);
  EXPECT_EQ(finding_of(large, "dense_for_sparse"), nullptr);
  EXPECT_EQ(finding_of(large, "rejected_steps"), nullptr);
}

TEST(Recorded, APackingsOptionsStandApartFromAdviceForDevelopers) {
  EXPECT_EQ(finding_of(recorded("pack_small"), "small_job")->option, "--backend cpu");
  const std::string text = to_text(recorded("pack_dense"));
  EXPECT_LT(text.find("Option: --solver sparse"), text.find("Findings for developers"));
  EXPECT_THAT(to_text(recorded("pack")), testing::HasSubstr("No rule found an option"));
}

TEST(Recorded, NoSavingExceedsItsStageAndNoStageItsRoof) {
  int findings = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(RECORDED_DIR)) {
    if (file.path().extension() != ".json" || file.path().stem().has_extension()) continue;
    const Profile profile = load_profile(file.path());
    for (const Finding& finding : profile.findings) {
      findings += 1;
      EXPECT_LE(finding.saved_seconds, finding.stage.empty() ? profile.trace.seconds
                                                             : profile.find(finding.stage)->seconds)
          << file;
    }
    for (const StageProfile& stage : profile.stages) {
      EXPECT_FALSE(stage.roofline_share > 1) << file << stage.name;
      EXPECT_LE(stage.host_seconds, profile.trace.seconds) << file << stage.name;
    }
  }
  EXPECT_GT(findings, 25);
}

TEST(Recorded, TheGapsThatCountingLeavesAreNoFinding) {
  const Profile profile = recorded("pack_counters");
  EXPECT_EQ(finding_of(profile, "idle_gaps"), nullptr);
  EXPECT_EQ(profile.find("linearize")->bound, Bound::latency);
}

TEST(Recorded, WhatWasNotCountedIsAbsent) {
  const Profile profile = recorded("pack");
  const auto json = nlohmann::json::parse(to_json(profile));
  EXPECT_EQ(json["method"], "trace");
  for (const auto& stage : json["stages"]) EXPECT_TRUE(stage["counters"].is_null());
  EXPECT_THAT(to_text(profile), testing::Not(testing::HasSubstr("DRAM bytes")));
  EXPECT_THAT(to_text(recorded("pack_counters")), testing::HasSubstr("DRAM bytes"));
}

TEST(Recorded, NothingIsSaidOfThreadsOrMemoryThatWereNotSeen) {
  const Profile unmodified = recorded("needless_copies_mended");
  EXPECT_EQ(finding_of(unmodified, "serial_share"), nullptr);
  // Its one long gap is the filling of an array, before the loop.
  EXPECT_EQ(finding_of(unmodified, "idle_gaps"), nullptr);

  Trace trace = recorded("needless_copies").trace;
  trace.allocations.clear();
  const Profile profile = analyse(trace);
  EXPECT_FALSE(known(profile.find(stage::transfers)->gpu->peak_bytes));
  EXPECT_EQ(finding_of(profile, "needless_copies"), nullptr);
}

TEST(Recorded, PerfettosSlicesAreApartOnEachTrack) {
  const Profile profile = recorded("pack");
  std::map<std::pair<int, int>, double> track_end;
  std::size_t on_gpu = 0;
  const auto json = nlohmann::json::parse(to_perfetto(profile));
  for (const auto& event : json["traceEvents"]) {
    if (event["ph"] != "X") continue;
    double& end = track_end[{event["pid"].get<int>(), event["tid"].get<int>()}];
    EXPECT_GE(event["ts"].get<double>(), end - 1e-4) << event;
    end = event["ts"].get<double>() + event["dur"].get<double>();
    on_gpu += event["pid"] == 2 ? 1 : 0;
  }
  EXPECT_EQ(on_gpu, profile.trace.operations.size());
}

}  // namespace
}  // namespace meparalel::test
