#include "dem/speedup/process_ladder.hpp"

#include <gmock/gmock.h>

#include "dem/model/errors.hpp"
#include "dem/speedup/report.hpp"
#include "tests/support/mpi_launcher.hpp"
#include "tests/support/program.hpp"

namespace grainpack::timing {
namespace {

using namespace ::testing;

/// A tenth of a solve of 100 s is serial, and each process takes 100 MB beside its share of 800.
struct ProcessClimbing : Test {
  Study climb_with(Ladder ladder, const std::vector<int>& processes) {
    ladder.counts = {1000};
    const auto launch = [&](const ProcessCase& what, double time_limit) {
      order.push_back(what.processes.value_or(0));
      if (order.back() == failing) throw std::runtime_error("no slots");
      const int size = what.processes.value_or(1);
      const double seconds = 10 + 90.0 / size;
      if (seconds > time_limit) throw TimeLimit("stopped");
      return Launch{.solve_seconds = seconds,
                    .command_seconds = seconds + 5,
                    .resources = {{.count = size,
                                   .owned_spheres = {.mean = 200},
                                   .ghost_spheres = {.mean = 30},
                                   .peak_bytes = {.most = 1e8 + 8e8 / size}},
                                  0.25}};
    };
    const auto study = std::make_shared<ProcessStudy>();
    climb_processes(ladder, processes, launch, [](const std::string&) {}, *study);
    return {.cores = 8, .processes = study};
  }

  /// The processes of each launch, or 0 for a plain run.
  std::vector<int> order;
  int failing = -1;
};

TEST_F(ProcessClimbing, SetsEachCountAgainstThePlainRunInAllFormats) {
  const Study study = climb_with({.repeats = 1, .budget = 300}, {2, 9});
  EXPECT_THAT(order, ElementsAre(9, 2, 0));
  const auto runs = nlohmann::json::parse(study_json(study))["process_runs"];
  EXPECT_EQ(runs[0]["mpi"], false);
  EXPECT_EQ(runs[0]["communication_share"], nullptr);
  EXPECT_EQ(runs[2]["speedup"], 5);
  EXPECT_EQ(runs[2]["command_speedup"], 4.2);
  EXPECT_NEAR(runs[2]["efficiency"], 5.0 / 9, 1e-12);
  EXPECT_NEAR(runs[2]["memory_over_share"], 17.0 / 9, 1e-12);
  EXPECT_EQ(runs[2]["ghost_share"], 0.15);
  EXPECT_THAT(study_csv(study), HasSubstr(",true,2,1,0.25,0.15,500000000.0,1.11"));
  for (const std::string& shown : {study_text(study), study_html(study)}) {
    for (const char* part : {"without MPI is 5.00", "55.6%", "25.0%", "15.0%", "189 MB", "1.89",
                             "runs on 9 processes had no more"})
      EXPECT_THAT(shown, HasSubstr(part));
  }
}

TEST_F(ProcessClimbing, TakesTurnsWithinTheBudgetAndInventsNoSpeedUp) {
  const Study study = climb_with({.repeats = 4, .budget = 90}, {3, 9});
  EXPECT_THAT(order, ElementsAre(9, 3, 0, 3, 9, 9));
  const auto runs = nlohmann::json::parse(study_json(study))["process_runs"];
  EXPECT_EQ(runs[0]["cause"], "too_slow");
  EXPECT_EQ(runs[2]["seconds"], 20);
  EXPECT_EQ(runs[2]["speedup"], nullptr);
  EXPECT_EQ(runs[2]["memory_over_share"], nullptr);
  EXPECT_THAT(study_html(study), HasSubstr("There is no speed-up"));
}

TEST_F(ProcessClimbing, EndsAtAFirstFailureAndOutlastsALaterOne) {
  failing = 2;
  EXPECT_THAT(study_text(climb_with({.repeats = 2, .budget = 300}, {2, 4})),
              HasSubstr("FAILED: 2 processes, with 1000 grains: no slots"));
  order.clear();
  EXPECT_THROW(climb_with({.budget = 300}, {1, 2}), std::runtime_error);
  EXPECT_THAT(order, ElementsAre(2));
}

using ProcessSpeedup = test::Program;

TEST_F(ProcessSpeedup, RefusesWhatCannotBeLaunched) {
  const std::string speedup = "grainpack speedup " + small;
  for (const auto& [options, status, message] :
       std::vector<std::tuple<std::string, int, std::string>>{
           {"--processes 0", 2, "--processes"},
           {"--launcher srun", 2, "needs --processes"},
           {"--processes 2 --solver dense", 2, "sparse solver"},
           {"--processes 2 --launcher 'mpirun -n 2'", 2, "gives the counts"},
           {"--processes 2 --launcher ./missing", 2, "cannot run ./missing"},
           {"--processes 2 --launcher true", 1, "left no results"},
           {"--processes 2 --launcher false", 1, "false ended with status 1"}}) {
    EXPECT_EQ(shell(speedup + options), status) << options;
    EXPECT_THAT(err, HasSubstr(message));
  }
}

TEST_F(ProcessSpeedup, TimesAJobWithSpeciesAndLeavesItsOutputsAlone) {
  if (!test::can_launch_mpi()) GTEST_SKIP() << "needs MPI";
  scratch.write("job.toml", R"(count = 400
solid-fraction = 0.5
output = "bed.csv"
[[species]]
name = "fine"
diameter = 1
share = 50
[[species]]
name = "coarse"
diameter = 1.5
share = 50
)");
  ASSERT_EQ(shell(std::string(test::lenient_mpi) +
                  "grainpack speedup job.toml --processes 2 --repeats 1 --json study.json"),
            0)
      << err;
  const auto study = json("study.json");
  EXPECT_THAT(study["runs"], IsEmpty());
  ASSERT_EQ(study["process_runs"].size(), 2);
  EXPECT_EQ(study["process_runs"][1]["processes"], 2);
  EXPECT_GT(study["process_runs"][1]["memory_over_share"], 1);
  EXPECT_EQ(files(), 2);
}

}  // namespace
}  // namespace grainpack::timing
