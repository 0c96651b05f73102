// The ladder of threads, its noise and the machine's load, all from made-up times.
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "dem/speedup/amdahl.hpp"
#include "dem/speedup/findings.hpp"
#include "dem/speedup/report.hpp"
#include "tests/speedup/fake_runner.hpp"

namespace grainpack::timing {
namespace {

using namespace ::testing;

constexpr Method on_threads(int threads) { return {Solver::sparse, lm::Backend::cpu, threads}; }

const Ladder one_against_one{{Method{}, on_threads(1)}, {1000}};

Ratio last_speedup(const Study& study) {
  return study.speedup(study.runs.back(), &Measured::solve).value();
}

double amdahl_seconds(double share, int threads) { return share + (1 - share) / threads; }

/// Serial and these counts of threads, each timed five times.
Study scaling_study(const std::vector<int>& ladder, const std::function<double(int)>& seconds) {
  Study study{.cores = 16};
  std::vector<Method> methods(ladder.size() + 1);
  std::ranges::transform(ladder, methods.begin() + 1, on_threads);
  for (const Method& method : methods) {
    Measured& run = study.runs.emplace_back(Measured{{method, 1000}});
    for (int k = 0; k < 5; ++k) run.solve.seconds.push_back(seconds(method.threads));
  }
  return study;
}

TEST_F(Climbing, FindsNoSpeedupOfOneThreadOverOneWheneverTheMachineChangesItsPace) {
  // Timed one case after the other, a change between the two gives a sure speed-up of 1.64.
  int exact = 0;
  for (int change = 1; change <= 12; ++change) {
    runner = {};
    runner.seconds = [&](const Case&) { return std::ssize(runner.log) <= change ? 0.41 : 0.25; };
    const Study study = run(one_against_one);
    EXPECT_EQ(last_speedup(study).within_noise(), true) << change;
    EXPECT_THAT(findings_of(study).result, HasSubstr("no speed-up to find"));
    exact += last_speedup(study).value == 1 ? 1 : 0;
  }
  // Only a change in the middle of the middle round can split the medians.
  EXPECT_EQ(exact, 11);
}

TEST_F(Climbing, SharesADriftAmongTheCases) {
  runner.seconds = [&](const Case&) { return 0.25 * (1 + runner.clock / 5); };
  EXPECT_NEAR(last_speedup(run(one_against_one)).value, 1, 0.06);
}

TEST_F(Climbing, TimesNoShortSolveThatFollowsAnotherCase) {
  std::optional<Case> before;
  runner.seconds = [&](const Case& what) {
    const bool is_warm = before == what;
    before = what;
    return is_warm ? 0.05 : 0.082;
  };
  for (const Measured& one : run(one_against_one).runs) {
    EXPECT_THAT(one.solve.seconds, AllOf(SizeIs(5), Each(0.05)));
  }
}

TEST_F(Climbing, KeepsAHiccupOutOfTheSamplesOfATinySolve) {
  runner.seconds = [&](const Case&) { return runner.log.size() % 4 == 0 ? 0.004 : 0.001; };
  EXPECT_THAT(run(one_against_one).runs.at(0).solve.seconds, AllOf(SizeIs(5), Each(0.001)));
}

TEST_F(Climbing, LeavesOutACaseThatFailsInALaterTurn) {
  runner.seconds = [&](const Case& what) {
    return what.method == Method{} && runner.log.size() > 6 ? throw std::logic_error("late") : 0.25;
  };
  const Study study = run(one_against_one);
  EXPECT_THAT(study.left_out, ElementsAre(Field(&LeftOut::cause, Cause::failed)));
  EXPECT_THAT(study.runs, ElementsAre(Field(&Measured::solve, FieldsAre(SizeIs(5)))));
}

TEST_F(Climbing, SaysWhenTheMachineIsBusy) {
  const auto warnings = [&](double other_cores, double waiting) {
    runner.other_cores = other_cores;
    runner.waiting = waiting;
    return findings_of(run(one_against_one)).warnings;
  };
  EXPECT_THAT(warnings(0.5, 0.02), IsEmpty());
  EXPECT_THAT(warnings(6, 0),
              ElementsAre(HasSubstr("2 of the 2 cases: other work took up to 6.0")));
  EXPECT_THAT(warnings(0, 0.4), ElementsAre(HasSubstr("a core for as little as 60%")));
}

TEST(MachineLoad, CountsTheBusyTicksOfTheAllowedCpus) {
  std::istringstream stat(
      "cpu  1 9 9 9 9 9 9 9 9 9\ncpu0 9 9 9 9 9 9 9 9 9 9\ncpu1 1 2 4 800 900 8 16 32 700 0\n"
      "cpu11 64 0 0 5 0 0 0 0 0 0\nintr 1 2 3\n");
  EXPECT_EQ(busy_ticks(stat, {1, 11}), 127);
}

TEST(Ratio, HasAnIntervalOnlyFromRepeats) {
  EXPECT_EQ(ratio_of({{4}}, {{2}})->within_noise(), std::nullopt);
  EXPECT_EQ(ratio_of({{4, 4.1, 3.9}}, {{2}})->within_noise(), false);
  EXPECT_EQ(ratio_of({{4, 2, 3}}, {{2, 2.5, 2.2}})->within_noise(), true);
  EXPECT_EQ(ratio_of({{1.01, 1.01}}, {{1, 1}})->within_noise(), true);
}

TEST(Intervals, HoldTheTruthNineteenTimesInTwenty) {
  constexpr int trials = 1000;
  constexpr double share = 0.1;
  std::mt19937 random(1);
  std::lognormal_distribution<double> noise(0, 0.08);
  int speedups = 0;
  int shares = 0;
  double margins = 0;
  for (int k = 0; k < trials; ++k) {
    const Study study = scaling_study(
        {2, 4, 8}, [&](int threads) { return amdahl_seconds(share, threads) * noise(random); });
    const auto [low, high] = last_speedup(study).interval.value();
    speedups += low < 1 / amdahl_seconds(share, 8) && 1 / amdahl_seconds(share, 8) < high ? 1 : 0;
    const AmdahlFit fit = fit_amdahl(study, Solver::sparse, 1000).value();
    shares += std::abs(fit.share - share) < fit.margin ? 1 : 0;
    margins += fit.margin;
  }
  EXPECT_THAT(speedups, AllOf(Gt(0.93 * trials), Lt(0.99 * trials)));
  EXPECT_GT(shares, 0.93 * trials);
  EXPECT_LT(margins / trials, 0.7 * share);
}

TEST(Amdahl, FindsTheSerialShareWithoutTheCrowdedRuns) {
  const Study study = scaling_study({1, 2, 4, 8, 32}, [](int threads) {
    return threads > 16 ? 9 : amdahl_seconds(0.2, threads);
  });
  const auto record = nlohmann::json::parse(study_json(study));
  EXPECT_NEAR(record["amdahl"][0]["serial_share"], 0.2, 1e-12);
  EXPECT_EQ(record["amdahl"][0]["threads"].dump(), "[1,2,4,8]");
  EXPECT_EQ(record["runs"][3]["threads"], 4);
  EXPECT_NEAR(record["runs"][3]["efficiency"], 0.625, 1e-12);
  EXPECT_THAT(study_text(study), AllOf(HasSubstr("20.0% of the sparse solve"), HasSubstr("62.5%"),
                                       HasSubstr("the runs on 32 threads had to share")));
  EXPECT_THAT(study_html(study), HasSubstr(">1000 grains, 20.0% serial<"));
  EXPECT_EQ(study.main_methods().back(), on_threads(8));
}

TEST(Amdahl, GivesNoShareThatTheTimesDoNotSupport) {
  const Study two = scaling_study({1, 8}, [](int threads) { return 1.0 / threads; });
  const Study slower = scaling_study({2, 4, 8}, [](int threads) { return threads; });
  EXPECT_THAT(findings_of(two).details, ElementsAre(HasSubstr("not fitted")));
  EXPECT_THAT(findings_of(slower).details, ElementsAre(HasSubstr("No serial share")));
  EXPECT_THAT(findings_of(slower).result, HasSubstr("nothing beats serial"));
  for (const Study& study : {two, slower}) {
    EXPECT_EQ(nlohmann::json::parse(study_json(study))["amdahl"].size(), 0);
    EXPECT_THAT(study_html(study), Not(HasSubstr("% serial<")));
  }
}

TEST(Findings, ClaimNoGainThatIsWithinTheNoise) {
  const Study study{.runs = {{.what = {{}, 100}, .solve = {{1.64, 1, 1.7}}},
                             {.what = {on_threads(2), 100}, .solve = {{1, 1, 1.6}}}}};
  EXPECT_THAT(study_text(study),
              AllOf(HasSubstr("nothing beats serial by more than the noise"), HasSubstr("~1.64")));
  EXPECT_EQ(nlohmann::json::parse(study_json(study))["runs"][1]["within_noise"], true);
}

TEST(Findings, SetTheGpuAgainstTheFastestCountOfThreads) {
  Study study = scaling_study({2, 4}, [](int threads) { return threads == 2 ? 1 : 3; });
  study.runs.push_back({.what = {{Solver::sparse, lm::Backend::cuda}, 1000}, .solve = {{2, 2}}});
  EXPECT_EQ(study.crossover(Solver::sparse, &Measured::solve).from, std::nullopt);
  EXPECT_EQ(study.efficiency(study.runs.back()), std::nullopt);
  study.runs.back().solve = {{0.9, 0.8, 1.1}};
  EXPECT_THAT(study_text(study), HasSubstr("At 1000 grains the difference is within the noise"));
}

}  // namespace
}  // namespace grainpack::timing
