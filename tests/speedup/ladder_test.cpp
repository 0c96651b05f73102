#include "dem/speedup/ladder.hpp"

#include "tests/speedup/fake_runner.hpp"

namespace grainpack::timing {
namespace {

using namespace ::testing;

constexpr Method serial{Solver::sparse, lm::Backend::serial};
constexpr Method gpu{Solver::sparse, lm::Backend::cuda};
constexpr Method serial_dense{Solver::dense, lm::Backend::serial};
constexpr Method gpu_dense{Solver::dense, lm::Backend::cuda};

auto IsLeftOut(Index count, Cause cause, const std::string& reason) {
  return FieldsAre(Field(&Case::count, count), cause, HasSubstr(reason));
}

TEST_F(Climbing, DiscardsTheWarmUpOfAShortCase) {
  runner.seconds = [&](const Case&) { return runner.log.size() == 1 ? 0.5 : 0.25; };
  const Study study = run({{serial}, {100}, 3});
  EXPECT_EQ(runner.log, "wwwwccc");
  EXPECT_THAT(study.runs.at(0).solve.seconds, ElementsAre(0.25, 0.25, 0.25));
  EXPECT_THAT(study.runs.at(0).command.seconds, ElementsAre(0.75, 0.75, 0.75));
}

TEST_F(Climbing, WatchesTheGpuInAnUntimedRun) {
  const Study study = run({{gpu}, {100}, 3});
  EXPECT_EQ(runner.log, "sssswccc");
  EXPECT_THAT(study.runs.at(0).solve.seconds, SizeIs(3));
  EXPECT_EQ(study.runs.at(0).share("step"), 1);
}

TEST_F(Climbing, RunsALongCaseOnce) {
  runner.seconds = [](const Case&) { return 70; };
  const Study study = run({.methods = {serial_dense}, .counts = {1000}, .budget = 100});
  EXPECT_EQ(runner.spent[1000], 70);
  EXPECT_THAT(study.runs.at(0).solve.seconds, ElementsAre(70));
  EXPECT_EQ(study.runs.at(0).command.median(), std::nullopt);
  EXPECT_EQ(study.runs.at(0).share("step"), 1);
}

TEST_F(Climbing, PrefersAWholeCommandToARepeat) {
  runner.seconds = [](const Case&) { return 4; };
  run({{serial}, {100}});
  EXPECT_EQ(runner.log, "wc");
}

TEST_F(Climbing, NeverOverspends) {
  for (const Method& method : {serial, gpu}) {
    for (int tenths = 1; tenths < 120; ++tenths) {
      runner = {};
      runner.seconds = [&](const Case&) { return tenths / 10.0; };
      const Study study = run({.methods = {method}, .counts = {100}, .repeats = 9});
      EXPECT_LE(runner.spent[100], 10 + 1e-9) << tenths;
      EXPECT_EQ(study.runs.size(), tenths <= 100 ? 1 : 0) << tenths;
    }
  }
}

TEST_F(Climbing, TriesNothingAboveACaseThatWasStopped) {
  runner.seconds = [](const Case& what) { return what.count == 100 ? 0.01 : 50; };
  const Study study = run({.methods = {serial}, .counts = {100, 200, 300}, .time_limit = 5});
  EXPECT_THAT(study.left_out, ElementsAre(IsLeftOut(200, Cause::too_slow, "unfinished after 5 s"),
                                          IsLeftOut(300, Cause::too_slow, "not tried")));
  EXPECT_EQ(runner.spent[300], 0);
}

TEST_F(Climbing, SkipsWhatALowerRungRulesOut) {
  runner.seconds = [](const Case& what) { return 3e-3 * what.count; };
  const Study study = run({{serial}, {1000, 10'000}});
  EXPECT_THAT(study.left_out,
              ElementsAre(IsLeftOut(10'000, Cause::too_slow, "a run with 1000 grains")));
  EXPECT_EQ(runner.spent[10'000], 0);
}

TEST_F(Climbing, NeverStartsAHopelessDenseCase) {
  EXPECT_THAT(run({{serial_dense}, {8000}}).left_out, SizeIs(1));
  EXPECT_EQ(runner.log, "");
}

TEST_F(Climbing, TakesNeitherOverheadNorBadLuckForWork) {
  runner.seconds = [](const Case&) { return 0.3; };
  EXPECT_THAT(run({{gpu, gpu_dense}, {100, 100'000}}).left_out, IsEmpty());
  runner.iterations = 2000;
  EXPECT_THAT(run({{serial}, {100, 100'000}}).left_out, IsEmpty());
}

TEST_F(Climbing, GivesThreadsThatLostToSerialAnotherChance) {
  constexpr Method threads{Solver::sparse, lm::Backend::cpu};
  runner.seconds = [&](const Case& what) { return what.method == threads ? 3 : 0.05; };
  EXPECT_THAT(run({{serial, threads}, {1000, 10'000}}).left_out, IsEmpty());
}

TEST_F(Climbing, GivesMemoryAsTheReasonBeforeTime) {
  runner.most_count = 1000;
  EXPECT_THAT(run({{serial_dense}, {100, 100'000}}).left_out,
              ElementsAre(IsLeftOut(100'000, Cause::refused, "900 GB")));
}

TEST_F(Climbing, GoesOnPastASmallBedThatJams) {
  runner.seconds = [](const Case& what) {
    return what.count == 100 ? throw Unreachable("they jam") : 0.01;
  };
  const Study study = run({{serial, gpu}, {100, 1000}});
  EXPECT_THAT(study.runs, SizeIs(2));
  EXPECT_THAT(study.left_out, ElementsAre(IsLeftOut(100, Cause::jammed, "they jam"),
                                          IsLeftOut(100, Cause::jammed, "not tried")));
  EXPECT_THROW(run({{serial, gpu}, {100}}), Unreachable);
}

TEST_F(Climbing, EndsAtOnceWhenALargeBedJams) {
  runner.seconds = [](const Case&) -> double { throw Unreachable("they jam"); };
  EXPECT_THROW(run({{serial, gpu}, {10'000, 100'000}}), Unreachable);
  EXPECT_EQ(runner.log, "w");
}

TEST_F(Climbing, RefusesAJobThatNoRungAccepts) {
  runner.seconds = [](const Case&) -> double { throw InputError("the grain fits nowhere"); };
  EXPECT_THROW(run({{serial}, {100}}), InputError);
}

TEST_F(Climbing, KeepsTheRestWhenARunFails) {
  runner.seconds = [](const Case& what) {
    return what.method == gpu ? throw std::logic_error("overlap") : 0.01;
  };
  runner.command_fails = true;
  const Study study = run({{gpu, serial}, {100}});
  EXPECT_THAT(study.left_out, ElementsAre(IsLeftOut(100, Cause::failed, "overlap")));
  EXPECT_THAT(study.runs.at(0).command.seconds, IsEmpty());
  EXPECT_THAT(study.notes, ElementsAre(HasSubstr("the GPU is busy")));
}

}  // namespace
}  // namespace grainpack::timing
