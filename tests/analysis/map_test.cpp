#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "analysis/core/map/resemblance.hpp"
#include "analysis/core/map/tree.hpp"
#include "analysis/core/map/workload_map.hpp"
#include "analysis/core/profile_json.hpp"
#include "tests/analysis/staged_run.hpp"

namespace meparalel::test {
namespace {

using namespace ::testing;

const Matrix seven_rows{{.9, .1, .3, .5}, {.8, .2, .4, .45}, {.1, .7, .9, .2},  {.2, .9, .6, .1},
                        {.5, .4, .1, .9}, {.35, .5, .2, .7}, {.15, .6, .85, .3}};

Matrix random_rows(std::size_t rows, std::size_t columns) {
  std::mt19937 random(rows);
  Matrix table(rows, std::vector<double>(columns));
  for (auto& row : table) {
    for (double& value : row) value = std::uniform_real_distribution()(random);
  }
  return table;
}

Matrix euclidean_distances(const Matrix& rows) {
  Matrix distances;
  for (const auto& a : rows) {
    auto& line = distances.emplace_back();
    for (const auto& b : rows) {
      double length = 0;
      for (std::size_t k = 0; k < a.size(); ++k) length = std::hypot(length, a[k] - b[k]);
      line.push_back(length);
    }
  }
  return distances;
}

auto Near(const std::vector<double>& values) { return Pointwise(DoubleNear(1e-8), values); }

// The values are those of numpy.linalg.svd, for the centred table.
TEST(PrincipalComponents, AgreeWithNumpy) {
  const std::vector<Component> axes = principal_components(seven_rows);
  ASSERT_EQ(axes.size(), 4);
  EXPECT_THAT((std::vector{axes[0].share, axes[1].share, axes[2].share, axes[3].share}),
              Near({0.755999509, 0.191910298, 0.050708817, 0.001381376}));
  EXPECT_THAT(axes[0].weights, Near({0.542069774, -0.475768763, -0.536564674, 0.438067112}));
  EXPECT_THAT(axes[3].weights, Near({0.555258202, 0.575260985, 0.409564764, 0.439340225}));
  EXPECT_THAT(axes[1].scores, Near({-0.307439003, -0.285352639, -0.066252922, 0.043855664,
                                    0.353291731, 0.317672344, -0.055775174}));
}

TEST(PrincipalComponents, KeepAllDistancesWithUncorrelatedScores) {
  for (const std::size_t count : {2, 5, 40}) {
    const Matrix rows = random_rows(count, 14);
    const std::vector<Component> axes = principal_components(rows);
    ASSERT_EQ(axes.size(), std::min<std::size_t>(count - 1, 14));
    Matrix scores(count);
    for (const Component& axis : axes) {
      for (std::size_t k = 0; k < count; ++k) scores[k].push_back(axis.scores[k]);
      for (const Component* other = axes.data(); other != &axis; ++other) {
        EXPECT_NEAR(
            std::inner_product(axis.scores.begin(), axis.scores.end(), other->scores.begin(), 0.0),
            0, 1e-10);
      }
    }
    EXPECT_THAT(euclidean_distances(scores).back(), Near(euclidean_distances(rows).back()));
  }
}

TEST(PrincipalComponents, TakeAnAbsentValueForTheMeanAndFindNoneInEqualRows) {
  const auto axes = principal_components({{1, absent}, {absent, absent}, {5, absent}});
  ASSERT_EQ(axes.size(), 1);
  EXPECT_THAT(axes[0].scores, Near({-2, 0, 2}));
  EXPECT_THAT(principal_components(Matrix(3, {0.1, 0.7})), IsEmpty());
}

// The values are those of scipy.cluster.hierarchy.linkage, with the method "average".
TEST(Clustering, AgreesWithScipy) {
  const Tree tree = cluster(euclidean_distances(seven_rows));
  const auto joins = [](int first, int second, double height) {
    return FieldsAre(first, second, DoubleNear(height, 1e-8));
  };
  EXPECT_THAT(tree.joins, ElementsAre(joins(2, 6, 0.158113883), joins(0, 1, 0.180277564),
                                      joins(4, 5, 0.287228132), joins(7, 3, 0.414443189),
                                      joins(8, 9, 0.666300425), joins(11, 10, 1.021758999)));
  EXPECT_THAT(tree.groups_under(0.5),
              UnorderedElementsAre(ElementsAre(0, 1), ElementsAre(4, 5), ElementsAre(2, 6, 3)));
}

TEST(Clustering, JoinsAtTheMeanDistanceBetweenTheLeaves) {
  const Matrix distances = euclidean_distances(random_rows(30, 3));
  const Tree tree = cluster(distances);
  EXPECT_EQ(tree.leaf_order().size(), 30);
  EXPECT_TRUE(std::ranges::is_sorted(tree.joins, {}, &Join::height));
  for (const Join& join : tree.joins) {
    double sum = 0;
    int pairs = 0;
    for (const std::size_t a : tree.leaves_under(join.first)) {
      for (const std::size_t b : tree.leaves_under(join.second)) {
        sum += distances[a][b];
        pairs += 1;
      }
    }
    EXPECT_NEAR(join.height, sum / pairs, 1e-12);
  }
}

TEST(Dendrogram, InATerminalJoinsEachPairAtItsDistance) {
  const Tree tree{3, {{0, 2, 0.1}, {3, 1, 0.49}}};
  EXPECT_EQ(to_text(Dendrogram{tree, {"a", "bb", "c"}, 0.2}),
            " a ==========+--------------------------------------+\n"
            " c ==========+                                      |\n"
            "bb -------------------------------------------------+\n"
            "   0                                             0.49\n");
}

TEST(Signature, ComparesOnlyTheFeaturesThatBothHave) {
  Signature a;
  a.fill(absent);
  Signature b{};
  EXPECT_EQ(distance_between(a, b), 1);
  a[0] = 0.1;
  a[5] = 0.7;
  EXPECT_DOUBLE_EQ(distance_between(a, b), 0.5);
}

Survey survey_of_five() {
  using enum Count;
  StagedRun run;
  for (const auto& [label, load] : {std::pair{"low", 0.7}, {"middle", 0.8}, {"high", 0.9}}) {
    run.counted(label, {{dram_read_bytes, load * 1e12},
                        {integer_instructions, 8},
                        {fp64_instructions, 2},
                        {occupied_seconds, 0.9}});
  }
  run.counted("<b>", {{issue_busy_seconds, 0.9}, {fp32_instructions, 1}, {occupied_seconds, 0.2}});
  run.counted("tiles", {{l1_busy_seconds, 0.2},
                        {l1_wavefronts, 10},
                        {shared_wavefronts, 9},
                        {integer_instructions, 1},
                        {occupied_seconds, 0.5}});
  run.on_gpu("slight", 0.01).on_gpu("uncounted", 1);
  Survey survey;
  survey.add(run.profile(), "p", "p");
  return survey;
}

TEST(WorkloadMap, ClassesEachKernelAndSaysWhichItLeftOut) {
  const WorkloadMap map = map_workloads(survey_of_five());
  EXPECT_THAT(
      to_text(map),
      AllOf(ContainsRegex("p +middle +fp64 +DRAM +memory [-a-z ]+high 90% +high 80%"),
            ContainsRegex("p +<b> +fp32 +registers +compute [-a-z ]+low 20% +high 90%"),
            ContainsRegex("p +tiles +integer +shared +latency [-a-z ]+medium 50% +low 20%")));
  EXPECT_THAT(map.remarks, UnorderedElementsAre(EndsWith("kernels' time: slight."),
                                                EndsWith("lacking counters: uncounted.")));
  EXPECT_THAT(to_html(map), AllOf(HasSubstr(">p: &lt;b&gt;</text>"), Not(HasSubstr("<b>"))));
}

TEST(WorkloadMap, LetsTheMiddleOfAGroupStandForTheRest) {
  EXPECT_THAT(map_workloads(survey_of_five()).redundant,
              UnorderedElementsAre(FieldsAre(0, 1, _), FieldsAre(2, 1, _)));
}

TEST(WorkloadMap, OfOneOrTwoWorkloadsIsStillShown) {
  Survey survey = survey_of_five();
  survey.workloads.resize(2);
  EXPECT_THAT(to_html(map_workloads(survey)), HasSubstr("Component 1: 100% of the variance"));
  survey.workloads.resize(1);
  EXPECT_THAT(to_html(map_workloads(survey)),
              AllOf(HasSubstr("<td>low</td>"), Not(HasSubstr("<svg"))));
}

TEST(Signature, TakesOnlyHeavyUseOfTheTensorUnitsForTensorWork) {
  Counters counters;
  counters[Count::integer_instructions] = 1;
  counters[Count::issue_busy_seconds] = 0.2;
  counters[Count::tensor_busy_seconds] = 0.02;
  EXPECT_EQ(main_computation(counters), Computation::integer);
  counters[Count::tensor_busy_seconds] = 0.7;
  EXPECT_EQ(main_computation(counters), Computation::tensor);
}

/// For one element: `operations` additions or multiplications of `bytes`, and `others`, such as
/// reciprocals and comparisons, in fp32.
Computation computation_of(double integers, Count kind, double operations, double others,
                           double bytes) {
  using enum Count;
  Counters counters;
  counters[integer_instructions] = integers;
  counters[kind] = operations;
  counters[fp32_instructions] = others;
  counters[kind < fp64_adds ? fp32_instructions : fp64_instructions] += operations;
  counters[loaded_bytes] = bytes;
  return main_computation(counters);
}

TEST(Signature, FindsFloatingPointWorkUnderCostlyIndices) {
  using enum Count;
  using enum Computation;
  EXPECT_EQ(computation_of(30, fp32_multiplies, 1, 1, 8), fp32) << "a transpose that scales";
  EXPECT_EQ(computation_of(300, fp32_adds, 1, 3, 12), fp32) << "a sum with 64-bit indices";
  EXPECT_EQ(computation_of(200, fp64_fused, 5, 8, 48), fp64) << "a stencil that wraps around";
  EXPECT_EQ(computation_of(5, fp32_adds, 0, 1, 8), fp32) << "a maximum";
}

TEST(Signature, KeepsIntegerWorkAndMovesInteger) {
  using enum Count;
  using enum Computation;
  EXPECT_EQ(computation_of(10, fp32_adds, 0, 1, 8), integer) << "a division";
  EXPECT_EQ(computation_of(2000, fp32_multiplies, 1, 0, 4), integer) << "a hash, scaled";
  EXPECT_EQ(computation_of(100, fp32_multiplies, 1, 0, 400), integer)
      << "a scan with a stray float";
  EXPECT_EQ(computation_of(3, fp32_adds, 0, 0, 8), integer) << "a copy";
  EXPECT_EQ(main_computation({}), integer);
}

/// What `meparalel characterize --keep` stored on an H100.
Survey recorded_references() {
  Survey survey;
  survey.add(load_profile(GRAINPACK_SOURCE_DIR "/tests/analysis/recorded/reference.json"), "h100");
  return survey;
}

TEST(WorkloadMap, ClassesThePlainCasesOfARealRun) {
  const std::string text = to_text(map_workloads(recorded_references()));
  for (const char* row : {"heat +fp64 +DRAM +memory", "matmul +fp32 +shared +compute",
                          "bfs +integer", "pi +fp64 +registers +compute", "fft +fp32",
                          "histogram +integer +shared", "reduction +fp64 +DRAM +memory",
                          "spmv +fp64 +[A-Z0-9]+ +memory", "mandelbrot +h100: pi +0\\."}) {
    EXPECT_THAT(text, ContainsRegex(row));
  }
}

TEST(Signature, TellsTheIntegerKernelsOfARealRun) {
  std::vector<std::string> integer;
  for (const Workload& workload : recorded_references().workloads) {
    if (workload.computation == Computation::integer) integer.push_back(workload.stage);
  }
  EXPECT_THAT(integer, UnorderedElementsAre("bfs", "histogram", "scan", "sort", "nw"));
}

// This fails if a feature changes and the built-in signatures are not renewed.
TEST(Resemblance, FindsEachReferenceKernelInItsOwnCounters) {
  const Survey survey = recorded_references();
  ASSERT_EQ(survey.workloads.size(), references().size());
  for (std::size_t k = 0; k < references().size(); ++k) {
    const Workload& workload = survey.workloads[k];
    EXPECT_EQ("h100: " + workload.resembles, workload.name);
    EXPECT_LT(distance_between(workload.signature, references()[k].signature), 0.08)
        << workload.name;
  }
}

TEST(Resemblance, WithoutCountersGoesByTheBoundAndTheDeclaredIntensity) {
  const Profile profile = StagedRun()
                              .stage("stream", 1, {8e11, 2e11})
                              .stage("crawl", 100, {8e11, 1.6e11})
                              .stage("product", 1, {2e10, 8e12})
                              .stage("in registers", 1, {0, 8e12})
                              .stage("undeclared", 1)
                              .profile();
  const auto like = [](const char* kernel) { return Field(&StageProfile::resembles, kernel); };
  EXPECT_THAT(profile.stages,
              ElementsAre(like("heat"), like("bfs"), like("matmul"), like("pi"), like("")));
  EXPECT_EQ(most_resembled({.declared = lm::Work{1, 1}, .bound = Bound::transfer}, 1e12), "");
}

TEST(Resemblance, NamesNoKernelWhereNoneIsNear) {
  const auto like = [](double intensity) {
    return most_resembled({.declared = lm::Work{1, intensity}, .bound = Bound::memory}, 1e12);
  };
  EXPECT_EQ(like(4), "fft");
  EXPECT_EQ(like(1.75), "");
  EXPECT_EQ(like(0), "");

  // Integer arithmetic in registers, which no reference kernel does.
  using enum Count;
  const Profile churn = StagedRun()
                            .counted("churn", {{thread_instructions, 32},
                                               {warp_instructions, 1},
                                               {integer_instructions, 31},
                                               {issue_busy_seconds, 0.95},
                                               {occupied_seconds, 0.9}})
                            .profile();
  EXPECT_EQ(churn.find("churn")->bound, Bound::compute);
  EXPECT_EQ(churn.find("churn")->resembles, "");
}

}  // namespace
}  // namespace meparalel::test
