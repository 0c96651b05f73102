// The reports from hand-made rows, and the command that writes them.
#include "dem/speedup/report.hpp"

#include <nlohmann/json.hpp>

#include "dem/model/text.hpp"
#include "dem/speedup/request.hpp"
#include "lm_optimizer/platform/process.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::timing {
namespace {

using namespace ::testing;
using lm::Backend;
using nlohmann::json;

Measured row(Backend backend, Index count, double solve, std::vector<double> command = {}) {
  return {.what = {{Solver::sparse, backend}, count},
          .solve = {{solve}},
          .command = {std::move(command)}};
}

/// The GPU's solve leads at 100, trails the threads at 1000, and leads from 10000.
Study example() {
  return {.hardware = {{"cpu", "A chip"}},
          .runs = {row(Backend::serial, 100, 2, {3}), row(Backend::cuda, 100, 1, {9}),
                   row(Backend::serial, 1000, 8, {9}), row(Backend::cpu, 1000, 2, {3}),
                   row(Backend::cuda, 1000, 4, {9}), row(Backend::cpu, 10'000, 20, {21}),
                   row(Backend::cuda, 10'000, 5, {30}), row(Backend::cuda, 100'000, 6)},
          .left_out = {{{{}, 10'000}, Cause::too_slow, "stopped"}}};
}

TEST(Samples, GiveMedianAndSpreadOnlyIfTheyCan) {
  EXPECT_EQ((Samples{{9, 1, 4}}.median()), 4);
  EXPECT_EQ((Samples{{9, 1, 4, 2}}.median()), 3);
  EXPECT_EQ((Samples{{9, 1, 4}}.spread()), 2);
  EXPECT_EQ(Samples{{9}}.spread(), std::nullopt);
  EXPECT_EQ(Samples{}.median(), std::nullopt);
}

TEST(Crossover, IsTheCountFromWhichTheGpuStaysAhead) {
  const Study study = example();
  EXPECT_THAT(study.crossover(Solver::sparse, &Measured::solve),
              FieldsAre(ElementsAre(100, 1000, 10'000), Optional(10'000)));
  EXPECT_EQ(study.crossover(Solver::sparse, &Measured::command).from, std::nullopt);
  EXPECT_THAT(study.crossover(Solver::dense, &Measured::solve).compared, IsEmpty());
  EXPECT_THAT(study_text(study),
              AllOf(HasSubstr("sparse solve, the GPU beats the best CPU back end from 10000"),
                    HasSubstr("sparse whole command, the GPU does not beat")));
}

TEST(Crossover, CountsAGpuThatRanOutOfTimeAsBehind) {
  const Study study{.runs = {row(Backend::serial, 100, 2), row(Backend::cuda, 100, 1),
                             row(Backend::serial, 1000, 8)},
                    .left_out = {{{{Solver::sparse, Backend::cuda}, 1000}, Cause::too_slow}}};
  EXPECT_EQ(study.crossover(Solver::sparse, &Measured::solve).from, std::nullopt);
}

TEST(Crossover, NeedsTheCommandOfTheFastestCpuBackEnd) {
  const Study study{.runs = {row(Backend::serial, 100, 8, {9}), row(Backend::cpu, 100, 1),
                             row(Backend::cuda, 100, 1, {5})}};
  EXPECT_THAT(study.crossover(Solver::sparse, &Measured::command).compared, IsEmpty());
}

TEST(Records, HoldNullForWhatWasNotMeasured) {
  const json record = json::parse(study_json(example()));
  EXPECT_EQ(record["runs"][3]["speedup"], 4);
  EXPECT_EQ(record["runs"][3]["command_speedup"], 3);
  for (const char* field : {"speedup", "spread", "command_seconds", "stages"}) {
    EXPECT_TRUE(record["runs"][7].at(field).is_null()) << field;
  }
  EXPECT_EQ(record["left_out"][0].dump(),
            R"({"backend":"serial","cause":"too_slow","count":10000,"reason":"stopped",)"
            R"("solver":"sparse","threads":1})");
}

TEST(Records, CompareDenseWithItsOwnSerialAndWithSparse) {
  Study study = example();
  for (Measured run : {row(Backend::serial, 1000, 600), row(Backend::cuda, 1000, 12)}) {
    run.what.method.solver = Solver::dense;
    run.stages = {{"factor", 3}, {"other", 1}};
    study.runs.push_back(run);
  }
  const json dense = json::parse(study_json(study))["runs"].back();
  EXPECT_EQ(dense["speedup"], 50);
  EXPECT_EQ(dense["sparse_speedup"], 3);
  EXPECT_EQ(dense["stages"][0]["share"], 0.75);
  EXPECT_THAT(
      study_csv(study),
      HasSubstr("\ncuda,dense,1000,12.0,50.0,,1,3.0,,,,0,0,,0.75,0.25,,,1,,,,,,,,false,,\n"));
}

TEST(Reports, KeepTheUsersTextAsText) {
  Study study = example();
  study.job = {{"sieve", "<b>\xe9.csv"}};
  study.left_out[0].reason = "=1+1, \"so\"";
  EXPECT_THAT(study_csv(study), EndsWith(",too_slow,\"'=1+1, \"\"so\"\"\",1,,,,,,,,,,\n"));
  EXPECT_THAT(study_html(study), AllOf(HasSubstr("&lt;b&gt;"), Not(HasSubstr("<b>"))));
  EXPECT_THAT(json::parse(study_json(study))["job"]["sieve"], StartsWith("<b>"));
}

Request request_of(const meparalel::Facts& flags) {
  Settings settings;
  for (const auto& [name, value] : flags) {
    settings.set(*std::ranges::find(pack_options(), name, &Option::name), {{value}, "--" + name});
  }
  return read_request(settings, [](const std::string&) {});
}

TEST(Request, ClimbsByTensToTheCount) {
  const auto counts = [](meparalel::Facts flags) {
    flags.emplace_back("backend", "serial");
    return request_of(flags).ladder.counts;
  };
  EXPECT_THAT(counts({{"count", "2500"}}), ElementsAre(100, 1000, 2500));
  EXPECT_THAT(counts({{"count", "2500"}, {"counts", "1e3,30,30"}}), ElementsAre(30, 1000));
  // 500 / (pi / 6) grains.
  EXPECT_THAT(counts({{"box", "10,10,10"}, {"solid-fraction", "0.5"}}), ElementsAre(955));
}

TEST(Request, SuppliesAFractionAndKeepsSerialAsTheBaseline) {
  const Request request = request_of(
      {{"dim", "2"}, {"count", "50"}, {"backend", "cpu"}, {"solver", "dense"}, {"threads", "3"}});
  EXPECT_NEAR(request.solid_fraction.value_or(0), 0.8, 1e-12);
  EXPECT_THAT(request.notes, ElementsAre(HasSubstr("0.80")));
  EXPECT_THAT(request.ladder.methods, ElementsAre(Method{Solver::dense, Backend::serial},
                                                  Method{Solver::dense, Backend::cpu, 3}));
}

TEST(Request, ClimbsTheThreadsThatAreListedOrTheTopPowersOfTwo) {
  const auto on = [](int threads) { return Method{Solver::sparse, Backend::cpu, threads}; };
  EXPECT_THAT(
      request_of(
          {{"count", "50"}, {"backend", "cpu"}, {"solver", "sparse"}, {"threads", "4,1,2,4"}})
          .ladder.methods,
      ElementsAre(Method{}, on(1), on(2), on(4)));
  EXPECT_THAT(usual_threads(1), ElementsAre(1));
  EXPECT_THAT(usual_threads(2), ElementsAre(2));
  EXPECT_THAT(usual_threads(12), ElementsAre(2, 4, 8, 12));
  EXPECT_THAT(usual_threads(64), ElementsAre(8, 16, 32, 64));
}

TEST(Request, TimesNoCommandThatWouldPackAnotherBed) {
  const Request shaped = request_of(
      {{"shape", "cylinder:1"}, {"count", "50"}, {"solid-fraction", "0.3"}, {"backend", "serial"}});
  EXPECT_THAT(shaped.options, Contains(Pair("shape", "cylinder:1")));
  EXPECT_TRUE(shaped.ladder.times_commands);
  const test::Scratch scratch;
  const auto job = scratch.write("job.toml",
                                 "count = 50\nsolid-fraction = 0.3\nbackend = "
                                 "'serial'\n[[species]]\nname = 'a'\ndiameter = 2\n");
  EXPECT_FALSE(read_request(read_job_file(job), [](const std::string&) {}).ladder.times_commands);
}

TEST(Request, RefusesBadInput) {
  const auto reading = [](const meparalel::Facts& flags) { return [=] { request_of(flags); }; };
  EXPECT_THAT(reading({{"counts", "100,0"}}), test::Refuses("--counts 0: it must be a whole"));
  EXPECT_THAT(reading({{"threads", "1,0"}}), test::Refuses("--threads 0: it must be a whole"));
  EXPECT_THAT(reading({{"threads", "1,2"}, {"backend", "serial"}}), test::Refuses("one thread"));
  EXPECT_THAT(reading({{"threads", "1,2"}, {"backend", "cuda"}}), test::Refuses("leaves out"));
  EXPECT_THAT(reading({{"budget", "0"}}), test::Refuses("--budget 0"));
  EXPECT_THAT(reading({{"box", "9,9,9"}, {"counts", "100"}}), test::Refuses("settles the count"));
  EXPECT_THAT(reading({{"box", "0.5,9,auto"}, {"count", "9"}}), test::Refuses("wider than"));
}

struct Exit {
  int status;
  std::string output;
  std::string errors;
};

Exit run_program(const std::string& program, std::vector<std::string> command) {
  const test::Scratch streams;
  command.insert(command.begin(), program);
  const int status =
      lm::run_process({.command = command, .output = streams / "out", .errors = streams / "err"});
  return {status, streams.read("out"), streams.read("err")};
}

TEST(SpeedupCommand, ReportsOnAJobFileAndSparesItsOutputs) {
  const test::Scratch scratch;
  scratch.write("grain sizes.txt", "1\n1.1\n1.2\n1.3\n1.4\n1\n1.1\n1.2\n1.3\n1.4\n");
  scratch.write("bed.vtp", "kept");
  const auto job = scratch.write("job.toml",
                                 "diameters = 'grain sizes.txt'\nsolid-fraction = 0.4\n"
                                 "output = 'bed.vtp'\njson = 'bed.json'\n");
  const Exit exit = run_program(
      GRAINPACK_PROGRAM, {"speedup", job, "--repeats=1", "--budget=200", "--threads=2", "-o",
                          scratch / "a.html", "-o", scratch / "a.csv", "-o", scratch / "a.json"});
  ASSERT_EQ(exit.status, 0) << exit.errors;
  EXPECT_EQ(scratch.read("bed.vtp"), "kept");
  EXPECT_FALSE(exists(scratch / "bed.json"));
  EXPECT_THAT(scratch.read("a.html"), AllOf(HasSubstr("<svg"), HasSubstr("This was a quick run"),
                                            HasSubstr("<td>grainpack speedup ")));

  const json record = json::parse(scratch.read("a.json"));
  const bool has_gpu = record["hardware"].contains("cuda");
  EXPECT_EQ(Value(exit.output, HasSubstr("serial against threads")), !has_gpu);
  ASSERT_EQ(record["runs"].size(), has_gpu ? 6 : 4);
  EXPECT_THAT(split(trim(scratch.read("a.csv")), '\n'), SizeIs(1 + record["runs"].size()));
  for (const json& run : record["runs"]) {
    EXPECT_EQ(run["count"], 10);
    EXPECT_EQ(run["command_timed_runs"], 1) << record["notes"];
    EXPECT_EQ(Value(run["stages"].dump(), HasSubstr("factor")), run["solver"] == "dense");
  }
}

TEST(SpeedupCommand, EndsWithStatusThreeIfTheGrainsJam) {
  const Exit exit = run_program(
      GRAINPACK_PROGRAM, {"speedup", "--counts=200", "--solid-fraction=0.8", "--budget=200"});
  EXPECT_EQ(exit.status, 3);
  EXPECT_THAT(exit.errors, HasSubstr("error: with 200 grains, solid fraction 0.8 cannot"));
  EXPECT_EQ(exit.output, "");
}

}  // namespace
}  // namespace grainpack::timing
