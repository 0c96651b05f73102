// What a profile shows of several processes.
#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "analysis/core/compare/difference.hpp"
#include "analysis/core/profile_json.hpp"
#include "analysis/core/profile_report.hpp"
#include "analysis/meparalel.hpp"
#include "analysis/profiler/process_survey.hpp"
#include "tests/analysis/staged_run.hpp"
#include "tests/support/mpi_launcher.hpp"
#include "tests/support/program.hpp"
#include "tests/support/thread_processes.hpp"

namespace meparalel {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(Survey, AgreesWithTheListOfAllProcesses) {
  std::mt19937 random(7);
  for (const int size : {1, 2, 3, 8}) {
    std::vector<double> ghosts(size);
    for (double& count : ghosts) count = 5e9 + random() % 4;
    const auto [least, most] = std::ranges::minmax(ghosts);
    const double top = most;
    const double bottom = least;
    grainpack::test::on_processes(size, [&](lm::Communicator& processes) {
      processes.traffic = {.summing_seconds = 1.0 * processes.rank(),
                           .exchanging_seconds = 2,
                           .ghost_rows = std::llround(ghosts[processes.rank()])};
      const Processes all = survey(processes, 20);
      EXPECT_EQ(all.count, size);
      EXPECT_EQ(all.machines, 1);
      EXPECT_EQ(all.ghost_spheres.least, bottom);
      EXPECT_EQ(all.ghost_spheres.most, top);
      EXPECT_NEAR(all.ghost_spheres.mean, std::reduce(ghosts.begin(), ghosts.end()) / size, 1e-3);
      EXPECT_EQ(all.ghost_spheres.rank_of_most, std::ranges::find(ghosts, top) - ghosts.begin());
      EXPECT_EQ(all.computing_seconds.least, 19 - size);
      EXPECT_NEAR(all.communication_share(), (size + 3) / 40.0, 1e-12);
      EXPECT_GT(all.peak_bytes.least, 1e6);
    });
  }
}

TEST(ProcessProfile, ChargesCommunicationToTheInnermostStageAndStoresIt) {
  lm::Communicator processes;
  Profiler profiler({.gpu = false});
  profiler.runs_among(processes);
  processes.traffic.summing_seconds += 64;
  for (int call = 0; call < 2; ++call) {
    const lm::ScopedStage outer(&profiler, "outer");
    processes.traffic.summing_seconds += 1;
    {
      const lm::ScopedStage inner(&profiler, "inner");
      processes.traffic.exchanging_seconds += 4;
    }
    processes.traffic.exchanging_seconds += 16;
  }
  profiler.surveyed({.count = 10'000, .machines = 80, .sent_bytes = {1e6, 2e6, 5e6, 9876}});
  const Report report = profiler.finish();
  EXPECT_FALSE(report.profile().trace.host_roof);

  const auto json = nlohmann::json::parse(report.json());
  EXPECT_EQ(json["stages"][0]["summing_seconds"], 2);
  EXPECT_EQ(json["stages"][0]["exchanging_seconds"], 32);
  EXPECT_EQ(json["stages"][1]["summing_seconds"], 0);
  EXPECT_EQ(json["stages"][1]["exchanging_seconds"], 8);
  EXPECT_EQ(json["processes"]["sent_bytes"]["rank_of_most"], 9876);

  const grainpack::test::Scratch scratch;
  report.save(scratch / "run.json");
  const Profile stored = load_profile(scratch / "run.json");
  for (const std::string& shown : {to_text(stored), to_html(stored)}) {
    for (const char* part : {"10000 processes on 80 machines", "32.0 s", "64.0 s", "2.50", "9876"})
      EXPECT_THAT(shown, HasSubstr(part));
  }
}

/// Ten seconds on one of 16 threads.
Trace trace_among(std::optional<Processes> processes) {
  Trace trace = test::StagedRun().stage("step", 10, {.bytes = 1e9}).trace;
  trace.spans.front().cpu_seconds = 10;
  trace.hardware_threads = 16;
  trace.processes = processes;
  return trace;
}

std::vector<std::string> rules_among(std::optional<Processes> processes) {
  std::vector<std::string> rules;
  for (const Finding& finding : analyse(trace_among(processes)).findings)
    rules.push_back(finding.rule);
  return rules;
}

TEST(ProcessProfile, GivesAdviceOnProcessesAndNoneOnThreads) {
  const auto job = [](RankSpread computing) {
    return Processes{
        .count = 16,
        .computing_seconds = computing,
        .communication_seconds = {10 - computing.most, 10 - computing.mean, 10 - computing.least}};
  };
  EXPECT_THAT(rules_among({}), testing::Contains("serial_share"));
  EXPECT_THAT(rules_among(job({9, 9.2, 9.5})), IsEmpty());
  EXPECT_THAT(rules_among(job({4, 5, 9.5})), ElementsAre("imbalance"));
  EXPECT_THAT(rules_among(job({4, 4.2, 4.5})), ElementsAre("communication"));
  EXPECT_DOUBLE_EQ(analyse(trace_among(job({4, 5, 9.5}))).findings[0].saved_seconds, 4.5);
  EXPECT_THAT(warnings_between(trace_among({{.count = 2}}), trace_among({{.count = 4}})),
              testing::SizeIs(1));
}

class ProfiledJob : public grainpack::test::Program {
 protected:
  void SetUp() override {
    if (!grainpack::test::can_launch_mpi()) GTEST_SKIP() << "needs MPI";
  }

  int pack_on(int processes, const std::string& options) {
    return shell(fmt::format(
        "XDG_CACHE_HOME=cache {} mpirun -n {} grainpack pack --mpi --backend serial -o bed.vtp {}",
        grainpack::test::lenient_mpi, processes, options));
  }
};

TEST_F(ProfiledJob, ShowsItsProcessesAndProbesNothing) {
  ASSERT_EQ(pack_on(3, small + "--profile run.json --resources used.json"), 0) << err;
  EXPECT_THAT(out, HasSubstr("3 processes on 1 machine"));
  EXPECT_EQ(json("run.json")["processes"]["count"], 3);
  EXPECT_EQ(json("run.json")["trace"]["quality"]["count"], 300);
  EXPECT_GT(json("used.json")["processes"]["communication_seconds"]["most"], 0);
  EXPECT_FALSE(exists(scratch / "cache/meparalel"));
}

TEST_F(ProfiledJob, WritesItsProfileAtTheTimeLimit) {
  EXPECT_EQ(pack_on(2, "--count 5000 --time-limit 1e-6 --profile run.json"), 4) << err;
  EXPECT_EQ(json("run.json")["processes"]["count"], 2);
}

TEST_F(ProfiledJob, IsRefusedUnderTheLauncherOfAnotherMpi) {
  // This is what srun leaves, where it offers nothing that the MPI speaks.
  EXPECT_EQ(shell("SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 grainpack pack --mpi -o bed.vtp " + small),
            2);
  EXPECT_THAT(err, HasSubstr("started 4 processes"));
  EXPECT_EQ(files(), 0);
}

using PlainJob = grainpack::test::Program;

TEST_F(PlainJob, TellsItsResourcesWithoutAProfile) {
  ASSERT_EQ(pack(small + "-o bed.vtp --resources used.json"), 0) << err;
  EXPECT_THAT(out, Not(HasSubstr("Stage")));
  const Resources used = resources_from(scratch.read("used.json"));
  EXPECT_EQ(used.processes.count, 1);
  EXPECT_EQ(used.solve_communication_share, 0);
  EXPECT_EQ(pack(small + "-o bed.vtp --resources bed.vtp"), 2);
}

}  // namespace
}  // namespace meparalel
