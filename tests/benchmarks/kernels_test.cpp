// The kernels, their checks, and the harness and comparison around them.
#include <gmock/gmock.h>

#include <map>

#include "analysis/kernels/config.hpp"
#include "analysis/kernels/nw/problem.hpp"
#include "analysis/report/effort_chart.hpp"
#include "analysis/report/report.hpp"

namespace meparalel {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const Machine& machine() {
  // Three threads divide few sizes evenly.
  static const Machine opened = open_machine(3);
  return opened;
}

const Kernel& kernel_named(std::string_view name) {
  return *std::ranges::find(kernels(), name, &Kernel::name);
}

/// The least sizes, and ones to either side of the tiles and blocks of the GPU versions.
const std::map<std::string_view, std::vector<int>> test_sizes{
    {"matmul", {1, 2, 3, 17, 128, 131, 258}},
    {"pi", {1, 2, 7, 4097, 100003}},
    {"md", {2, 3, 33, 256, 517}},
    {"mandelbrot", {1, 7, 33, 130}},
    {"heat", {3, 4, 7, 38, 259}},
    {"spmv", {1, 2, 65, 5003}},
    {"bfs", {1, 2, 257, 30011}},
    {"histogram", {1, 15, 16, 4099, 200003}},
    {"reduction", {1, 31, 4096, 4097, 100003}},
    {"scan", {1, 33, 4096, 4097, 100003}},
    {"sort", {1, 2, 33, 4096, 4097, 100003}},
    {"nw", {1, 2, 31, 32, 33, 131}},
    {"fft", {1, 5}}};

void expect_right_results(Model model) {
  for (const Kernel& kernel : kernels()) {
    if (std::ranges::count(kernel.models, model) == 0) continue;
    for (const int size : test_sizes.at(kernel.name)) {
      // A seed of its own, so that another model's result left on the device cannot pass.
      const auto trial = kernel.make_trial(size, size * 10 + static_cast<int>(model));
      trial->reset();
      EXPECT_NO_THROW((trial->run(model, nullptr), trial->check())) << kernel.name << " " << size;
    }
  }
}

class EveryModel : public ::testing::TestWithParam<Model> {};

TEST_P(EveryModel, GivesRightResultsAtSmallAndOddSizes) {
  const Placement placement = place(GetParam(), machine());
  if (needs_gpu(GetParam()) && placement.device.empty()) GTEST_SKIP() << placement.obstacle;
  expect_right_results(GetParam());
}

std::string model_label(const ::testing::TestParamInfo<Model>& test) {
  std::string label(name(test.param));
  std::ranges::replace(label, '-', '_');
  return label;
}

INSTANTIATE_TEST_SUITE_P(, EveryModel,
                         ::testing::Values(Model::serial, Model::openmp, Model::openblas,
                                           Model::openmp_target, Model::openacc, Model::cuda,
                                           Model::cublas),
                         model_label);

TEST(Directives, GiveRightResultsWhereverTheyRun) {
  if (!offload_built) GTEST_SKIP() << "built without the offload compiler";
  machine();
  expect_right_results(Model::openacc);
  expect_right_results(Model::openmp_target);
}

TEST(Kernels, FiveComeInFiveModelsAndTheRestInTwo) {
  using enum Model;
  EXPECT_THAT(kernel_named("matmul").models,
              ElementsAre(serial, openmp, openmp_target, openacc, cuda, openblas, cublas));
  for (const char* name : {"pi", "md", "mandelbrot", "heat"}) {
    EXPECT_THAT(kernel_named(name).models,
                ElementsAre(serial, openmp, openmp_target, openacc, cuda));
  }
  for (const char* name : {"spmv", "bfs", "histogram", "reduction", "scan", "sort", "nw", "fft"}) {
    EXPECT_THAT(kernel_named(name).models, ElementsAre(serial, cuda));
  }
}

TEST(Kernels, ChecksCatchAMissingResultAndOneWrongBit) {
  for (const Kernel& kernel : kernels()) {
    SCOPED_TRACE(kernel.name);
    const auto trial = kernel.make_trial(37, 1);
    const auto check = [&] { trial->check(); };
    const auto is_caught = ThrowsMessage<std::runtime_error>(HasSubstr("wrong result"));
    trial->reset();
    EXPECT_THAT(check, is_caught);
    trial->run(Model::serial, nullptr);
    // The lowest bit of an integer; of a real number, the highest bit of its mantissa.
    const std::size_t width = kernel.arithmetic == Arithmetic::fp64 ? 8 : 4;
    const std::size_t bit = kernel.arithmetic == Arithmetic::integer ? 0 : width == 8 ? 51 : 22;
    const std::size_t last = trial->result().size() / width - 1;
    for (const std::size_t value : {std::size_t{0}, last / 2, last}) {
      EXPECT_NO_THROW(check());
      std::byte& byte = trial->result()[value * width + bit / 8];
      byte ^= std::byte{1} << bit % 8;
      EXPECT_THAT(check, is_caught) << "value " << value;
      byte ^= std::byte{1} << bit % 8;
    }
  }
}

TEST(Kernels, AlignmentFindsTheShiftBetweenTwoStrands) {
  std::vector<int> scores(36);
  solve(Serial{}, Nw{5, "ACGTA", "CGTAG", scores.data()}, nullptr);
  EXPECT_EQ(scores.back(), 4 * Nw::match + 2 * Nw::gap);
}

TEST(Kernels, DeclareTheirWorkByStage) {
  const auto trial = kernel_named("md").make_trial(10, 1);
  const Timing timing = measure({.run = [&](lm::Observer* o) { trial->run(Model::serial, o); },
                                 .reset = [&] { trial->reset(); }},
                                {});
  ASSERT_EQ(timing.stages.size(), 2);
  EXPECT_EQ(timing.stages[0].name, "kick");
  EXPECT_EQ(timing.stages[0].calls, 2);
  EXPECT_EQ(timing.stages[0].work.flops, 2 * 45 * 24);
  EXPECT_EQ(timing.work.flops, 2 * (45 * 24 + 30 * 2));
}

TEST(Harness, GivesTheMedianAndTheQuartiles) {
  const Spread odd = spread_of({9, 1, 100, 3, 5});
  EXPECT_THAT((std::array{odd.low, odd.median, odd.high}), ElementsAre(3, 5, 9));
  const Spread even = spread_of({4, 0});
  EXPECT_THAT((std::array{even.low, even.median, even.high}), ElementsAre(1, 2, 3));
}

TEST(Harness, WarmsUpThenResetsEvictsAndChecksEveryRun) {
  std::string calls;
  const auto run = [&](lm::Observer* observer) {
    calls += "upload ";
    for (int k = 0; k < 2; ++k) {
      const lm::ScopedStage stage(observer, "work");
      calls += "work ";
    }
  };
  const Timing timing = measure({run, [&] { calls += "reset "; }, [&] { calls += "check, "; }},
                                {.evict = [&] { calls += "evict "; }});
  const std::string once = "reset upload evict work work check, ";
  EXPECT_EQ(calls, once + once + once + once);
  EXPECT_EQ(timing.repeats, 3);
}

TEST(Harness, RefusesARunWithNoStage) {
  EXPECT_THROW(measure({.run = [](lm::Observer*) {}}, {}), std::logic_error);
}

TEST(Effort, CountsCodeAndChangesButNotCommentsOrSpacing) {
  const Effort effort =
      count_effort("// note\n\n  a;  // why\n#pragma x\nc;\nb;\nd / 2;", "a;\nb;\nc;\nd/2;\ne;\n");
  EXPECT_EQ(effort.lines, 5);
  // The pragma, and one of the two lines that changed places.
  EXPECT_EQ(effort.changed, 2);
}

/// OpenMP is right at first and wrong in its last run; OpenBLAS throws.
class FaultyTrial : public Trial {
 public:
  void reset() override {}
  void run(Model model, lm::Observer* observer) override {
    const lm::ScopedStage stage(observer, "work", {.bytes = 1, .flops = 1});
    if (model == Model::openblas) throw std::runtime_error("out of luck");
    is_wrong_ = model == Model::openmp && ++openmp_runs_ == 4;
  }
  void check() const override {
    if (is_wrong_) throw std::runtime_error("wrong result: late");
  }
  std::span<std::byte> result() override { return {}; }

 private:
  int openmp_runs_ = 0;
  bool is_wrong_ = false;
};

const Ceilings slow_roof{"slow", {10, 10, 10}, {100, 100, 100}, {50, 50, 50}, {20, 20, 20}};

TEST(Comparison, ReportsAFailureInItsRowAndGoesOn) {
  const Kernel faulty{.name = "faulty",
                      .models = {Model::openblas, Model::openmp, Model::serial},
                      .make_trial = [](int, std::uint64_t) -> std::unique_ptr<Trial> {
                        return std::make_unique<FaultyTrial>();
                      }};
  const Comparison comparison = compare_models({&faulty}, machine(), {slow_roof, slow_roof},
                                               {.quick = true}, [](const Kernel&) {});
  const std::vector<Row>& rows = comparison.sweeps.at(0).rows;
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].failure, "out of luck");
  EXPECT_EQ(rows[1].failure, "wrong result: late");
  EXPECT_FALSE(rows[1].timing);
  EXPECT_TRUE(rows[2].timing);
  EXPECT_FALSE(comparison.all_verified());
  EXPECT_THAT(to_text(comparison), HasSubstr("Failed: openmp at 1"));
  EXPECT_THAT(to_html(comparison), HasSubstr("out of luck"));
  EXPECT_THAT(to_json(comparison), HasSubstr("\"verified\": false"));
}

Row timed_row(Model model, int size, double kernel, double whole) {
  return {model, "device", size, Timing{{kernel, kernel, kernel}, {whole, whole, whole}}};
}

TEST(Comparison, TheGpuWinsFromWhereItStaysAheadWithItsTransfers) {
  Sweep sweep;
  for (const auto& [size, whole] : {std::pair{1, 20}, {2, 5}, {4, 11}, {8, 8}, {16, 4}}) {
    sweep.rows.push_back(timed_row(Model::serial, size, 10, 99));
    sweep.rows.push_back(timed_row(Model::openmp, size, 3, 99));
    sweep.rows.push_back(timed_row(Model::cuda, size, 1, whole));
  }
  EXPECT_EQ(sweep.wins_from(Model::cuda, Model::serial), 8);
  EXPECT_EQ(sweep.wins_from(Model::cuda, Model::openmp), std::nullopt);
  EXPECT_EQ(sweep.speedup(sweep.rows.back(), false), 10);
  EXPECT_EQ(sweep.speedup(sweep.rows.back(), true), 2.5);
}

TEST(Comparison, SetsSpeedupAgainstEffortOnTheKernelsThatAllModelsHave) {
  Comparison comparison;
  for (const auto& [kernel, seconds] : {std::pair{"pi", 400}, {"heat", 100}, {"sort", 9000}}) {
    Sweep& sweep = comparison.sweeps.emplace_back(Sweep{&kernel_named(kernel)});
    for (const Model model : sweep.kernel->models) {
      sweep.rows.push_back(timed_row(model, 8, model == Model::serial ? seconds : 1, 4));
    }
  }
  const Payoffs payoffs = payoffs_of(comparison);
  EXPECT_THAT(payoffs.kernels, ::testing::ElementsAre("pi", "heat"));
  ASSERT_EQ(payoffs.models.size(), 5);
  const Payoff& cuda = payoffs.models.back().mean;
  EXPECT_DOUBLE_EQ(cuda.speedup, 200);
  EXPECT_DOUBLE_EQ(cuda.speedup_with_copies, 50);
  EXPECT_EQ(2 * cuda.changed_lines,
            effort_of("pi", Model::cuda)->changed + effort_of("heat", Model::cuda)->changed);

  for (Sweep& sweep : comparison.sweeps) sweep.rows.resize(1);
  EXPECT_TRUE(payoffs_of(comparison).models.empty());
}

TEST(Comparison, TheShareIsOfTheTighterCeilingOfTheRowsDevice) {
  Ceilings fast_roof = slow_roof;
  fast_roof.bandwidth.median = 1000;
  const Comparison comparison{.rooflines = {slow_roof, fast_roof}};
  const auto share = [&](Model model) {
    Row row = timed_row(model, 1, 8, 8);
    row.timing->work = {.bytes = 40, .flops = 100};
    return comparison.roofline_share(kernel_named("heat"), row);
  };
  EXPECT_EQ(share(Model::serial), 0.5);
  EXPECT_EQ(share(Model::openmp), 0.25);
  EXPECT_EQ(share(Model::cuda), std::nullopt);
}

}  // namespace
}  // namespace meparalel
