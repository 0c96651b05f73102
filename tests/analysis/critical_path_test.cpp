#include "analysis/core/timeline/critical_path.hpp"

#include <gmock/gmock.h>

#include <random>

#include "tests/analysis/simulated_run.hpp"

namespace meparalel::test {
namespace {

double saving_of(const Trace& trace, std::string_view name, double factor) {
  std::vector<double> factors;
  factors.reserve(trace.operations.size());
  for (const Operation& operation : trace.operations)
    factors.push_back(trace.names[operation.name] == name ? factor : 1);
  return CriticalPath(trace).saving(factors);
}

/// The kernel "a" takes `factor` of its time.
Trace random_program(unsigned seed, int streams, double factor) {
  std::mt19937 random(seed);
  const auto some = [&] { return 1e-4 + std::exponential_distribution(1e3)(random); };
  const auto stream = [&] { return static_cast<int>(random() % streams); };
  SimulatedRun run;
  for (int step = 0; step < 60; ++step) {
    const auto choice = random() % 10;
    const double seconds = some();
    const int one = stream();
    const int other = stream();
    if (choice < 3) run.kernel("a", factor * seconds, one);
    if (choice == 3 || choice == 4) run.kernel("b", seconds, one);
    if (choice == 5) run.host(seconds);
    if (choice == 6) run.wait(one);
    if (choice == 7) run.join(one, other);
    if (choice == 8) run.copy(Action::upload, 1e10 * seconds, 1, 0, false, one);
    if (choice == 9) run.copy(Action::download, 1e9 * seconds, 2, 0, true, one);
  }
  return run.trace();
}

TEST(CriticalPath, SavesNothingIfNothingChanges) {
  for (unsigned seed = 0; seed < 200; ++seed)
    ASSERT_NEAR(saving_of(random_program(seed, 1 + seed % 4, 1), "a", 1), 0, 1e-9) << seed;
}

TEST(CriticalPath, GivesTheTrueSavingOfOneStream) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    const Trace before = random_program(seed, 1, 1);
    const double real = before.seconds - random_program(seed, 1, 0.3).seconds;
    ASSERT_NEAR(saving_of(before, "a", 0.3), real, 0.005 * before.seconds) << seed;
  }
}

TEST(CriticalPath, GivesMostOfTheSavingOfSeveralStreamsAndNeverTwiceIt) {
  double all_predicted = 0;
  double all_real = 0;
  for (unsigned seed = 0; seed < 500; ++seed) {
    const Trace before = random_program(seed, 3, 1);
    const double real = before.seconds - random_program(seed, 3, 0.3).seconds;
    const double predicted = saving_of(before, "a", 0.3);
    ASSERT_LE(predicted, 1.25 * real + 0.02 * before.seconds) << seed;
    all_predicted += predicted;
    all_real += real;
  }
  EXPECT_GT(all_predicted, 0.6 * all_real);
}

TEST(CriticalPath, CreditsNothingToWorkThatIsHidden) {
  SimulatedRun beside;
  SimulatedRun behind_host;
  for (int turn = 0; turn < 20; ++turn) {
    beside.kernel("short", 3e-3, 1).kernel("long", 4e-3, 2).wait();
    behind_host.kernel("short", 3e-3).host(5e-3).wait();
  }
  EXPECT_NEAR(saving_of(beside.trace(), "short", 0.1), 0, 1e-4);
  EXPECT_NEAR(saving_of(beside.trace(), "long", 0.1), 20 * 1e-3, 1e-3);
  EXPECT_NEAR(saving_of(behind_host.trace(), "short", 0.1), 0, 1e-4);
  EXPECT_LT(beside.profile().find("short")->seconds, 1e-3);
}

TEST(CriticalPath, SeesAHostThatPolls) {
  SimulatedRun run;
  for (int turn = 0; turn < 20; ++turn) run.kernel("a", 1e-3).wait({}, true);
  EXPECT_NEAR(saving_of(run.trace(), "a", 0.5), 10e-3, 5e-4);
}

}  // namespace
}  // namespace meparalel::test
