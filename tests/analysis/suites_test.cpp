// The map of workloads, by program and suite.
#include "analysis/core/map/workload_map.hpp"
#include "analysis/core/profile_json.hpp"
#include "analysis/core/svg.hpp"
#include "tests/analysis/staged_run.hpp"
#include "tests/support/program.hpp"

namespace meparalel::test {
namespace {

using namespace ::testing;

/// All of its features are `level`.
Workload level_workload(const char* suite, const char* program, double level, double seconds = 1) {
  Workload workload{.source = program, .stage = "k", .program = program, .suite = suite};
  workload.kernel_seconds = seconds;
  workload.signature.fill(level);
  return workload;
}

TEST(Programs, WeighTheirWorkloadsByTime) {
  std::vector workloads{level_workload("s", "p", 0.1, 2), level_workload("s", "p", 0.1, 2),
                        level_workload("s", "p", 0.6, 3), level_workload("s", "p", 0.1, 3)};
  workloads[2].computation = Computation::fp64;
  workloads[3].computation = Computation::fp32;
  workloads[2].signature[1] = absent;
  const std::vector<Program> programs = programs_of(workloads);
  ASSERT_EQ(programs.size(), 1);
  EXPECT_THAT(programs[0].workloads, ElementsAre(2, 3, 0, 1));
  EXPECT_EQ(programs[0].kernel_seconds, 10);
  EXPECT_DOUBLE_EQ(programs[0].signature[0], 0.25);
  EXPECT_DOUBLE_EQ(programs[0].signature[1], 0.1);
  EXPECT_THAT(programs[0].computation, FieldsAre(Computation::integer, DoubleEq(0.4)));
  EXPECT_FALSE(known(programs[0].occupancy));
}

TEST(Suites, HaveASpreadAndRedundantProgramsOfTheirOwn) {
  const WorkloadMap map = map_workloads(
      {{level_workload("s", "a", 0.1), level_workload("t", "a", 0.1), level_workload("", "x", 0.3),
        level_workload("s", "b", 0.7), level_workload("s", "c", 0.15)}});
  ASSERT_EQ(map.programs.size(), 5);
  ASSERT_EQ(map.suites.size(), 2);
  EXPECT_THAT(map.suites[0], FieldsAre("s", ElementsAre(0, 1, 2), DoubleNear(0.4, 1e-12),
                                       DoubleNear(0.6, 1e-12), ElementsAre(FieldsAre(2, 0, _))));
  EXPECT_THAT(map.suites[1], FieldsAre("t", ElementsAre(3), IsNan(), IsNan(), IsEmpty()));
  EXPECT_THAT(to_text(map), AllOf(ContainsRegex("s +3 +3 +0.400 +0.600 +1\n"),
                                  ContainsRegex("s +c +a +0.050\n")));

  const std::string html = to_html(map);
  const auto dot = [](std::size_t color, const char* label) {
    return ContainsRegex(fmt::format("fill=\"{}\"[^>]*><title>{}", svg::color(color), label));
  };
  EXPECT_THAT(html, AllOf(dot(0, "b: k"), dot(0, "c: k"), dot(1, "a: k"), dot(svg::grey, "x: k")));
}

class SuiteFolders : public grainpack::test::Program {
 protected:
  void store(const char* file, double load) {
    scratch.write(
        file, to_json(StagedRun().counted("k", {{Count::dram_read_bytes, load * 1e12}}).profile()));
  }
  int characterize(const std::string& words) {
    return shell("CUDA_VISIBLE_DEVICES=-1 meparalel characterize " + words);
  }
};

TEST_F(SuiteFolders, StandForTheirProfilesAndNameTheSuites) {
  store("rodinia/nw.json", 0.1);
  store("rodinia/bfs.json", 0.11);
  store("all/shoc/bfs.json", 0.9);
  store("mine.json", 0.5);
  scratch.write("rodinia/notes.txt", "");
  scratch.write("rodinia/list.json", "[1]");
  // The second time, the folder holds the first map.
  for (int time = 0; time < 2; ++time) {
    ASSERT_EQ(characterize("rodinia/ all/shoc/bfs.json mine.json all/shoc --json rodinia/map.json"),
              0)
        << err;
  }
  const auto map = json("rodinia/map.json");
  std::vector<std::string> found;
  for (const auto& one : map.at("workloads")) {
    found.push_back(nlohmann::json({one.at("suite"), one.at("program"), one.at("name")}).dump());
  }
  EXPECT_THAT(
      found,
      ElementsAre(R"(["rodinia","bfs","rodinia/bfs.json: k"])", R"(["rodinia","nw","nw: k"])",
                  R"(["shoc","bfs","all/shoc/bfs.json: k"])", R"([null,"mine","mine: k"])"));
  EXPECT_EQ(map.at("programs")[3].at("features").at("dram_load"), 0.5);
  EXPECT_EQ(map.at("suites")[0].at("redundant")[0].at("program"), "nw");
  EXPECT_TRUE(map.at("suites")[1].at("spread").is_null());
}

TEST_F(SuiteFolders, AreRefusedIfEmptyDamagedOrOverwritten) {
  store("good/a.json", 0.1);
  scratch.write("empty/notes.txt", "");
  scratch.write("damaged/a.json", R"({"kind": "profile", "tra)");
  for (const auto& [words, cause] : {std::pair{"empty", "empty: this folder holds no profile"},
                                     {"damaged", "damaged/a.json: this is no whole profile"},
                                     {"good --json good/a.json", "is an input"}}) {
    EXPECT_EQ(characterize(words), 2) << words;
    EXPECT_THAT(err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace meparalel::test
