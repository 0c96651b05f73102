// `meparalel compare` and `meparalel characterize`, as a user runs them.
#include "analysis/core/profile_json.hpp"
#include "tests/analysis/staged_run.hpp"
#include "tests/support/program.hpp"

namespace meparalel::test {
namespace {

using namespace ::testing;

class ViewCommands : public grainpack::test::Program {
 protected:
  void store(const char* file, const StagedRun& run) {
    scratch.write(file, to_json(run.profile()));
  }
  int without_gpu(const std::string& words) {
    return shell("CUDA_VISIBLE_DEVICES=-1 meparalel " + words);
  }
};

TEST_F(ViewCommands, CompareWritesItsThreeForms) {
  store("a.json", StagedRun().stage("sum", 8, {1e9, 1e9}).stage("old", 2));
  StagedRun after;
  after.stage("sum", 2, {2e12, 1e9}).trace.quality["count"] = 5;
  store("b.json", after);
  ASSERT_EQ(without_gpu("compare a.json b.json --json c.json -o c.html"), 0) << err;
  EXPECT_THAT(out, AllOf(ContainsRegex("sum +faster +8.00 s +2.00 s"), HasSubstr("noise is 5%"),
                         HasSubstr("Warning: The results differ: count")));
  const auto result = json("c.json");
  EXPECT_EQ(result.at("format"), 1);
  EXPECT_EQ(result.at("run").at("speedup"), 5);
  EXPECT_EQ(result.at("stages")[1].at("verdict"), "gone");
  EXPECT_TRUE(result.at("stages")[1].at("seconds_b").is_null());
  EXPECT_EQ(result.at("findings")[0].at("stage"), "sum");
  EXPECT_EQ(result.at("findings")[0].at("actual_speedup"), 5);
  EXPECT_EQ(result.at("warnings")[0].at("about"), "count");
  EXPECT_THAT(scratch.read("c.html"), HasSubstr("<svg"));
}

TEST_F(ViewCommands, BadInputIsRefusedWithItsCause) {
  store("a.json", StagedRun().on_gpu("sum", 1));
  scratch.write("other.json", "{}");
  for (const auto& [words, cause] :
       {std::pair{"compare a.json", "name two profiles"},
        {"compare a.json a.json a.json", "name two profiles"},
        {"compare a.json lost.json", "lost.json: No such file"},
        {"compare other.json a.json", "this is no profile"},
        {"compare a.json a.json --json a.json", "is an input"},
        {"characterize a.json", "a.json: this profile has no counters"},
        {"characterize a.json -o map.txt", "must end in .html"}}) {
    EXPECT_EQ(without_gpu(words), 2) << words;
    EXPECT_THAT(err, HasSubstr(cause));
  }
  EXPECT_EQ(files(), 2);
}

TEST_F(ViewCommands, CharacterizeWithNoGpuSaysSoAndMapsTheGivenProfiles) {
  EXPECT_EQ(without_gpu("characterize --json map.json"), 1);
  EXPECT_THAT(err, AllOf(HasSubstr("No GPU can be used"), HasSubstr("--counters")));
  EXPECT_EQ(files(), 0);

  store("a/p.json", StagedRun().counted("copy", {{Count::dram_read_bytes, 9e11}}));
  store("b/p.json", StagedRun().counted("copy", {{Count::dram_read_bytes, 8e11}}));
  store("q.json", StagedRun().counted("churn", {{Count::issue_busy_seconds, 0.9}}));
  ASSERT_EQ(without_gpu("characterize a/p.json b/p.json q.json --json map.json -o map.html"), 0);
  EXPECT_THAT(out, HasSubstr("No GPU can be used"));
  const auto map = json("map.json");
  EXPECT_EQ(map.at("format"), 1);
  EXPECT_EQ(map.at("workloads")[2].at("name"), "q: churn");
  EXPECT_EQ(map.at("workloads")[2].at("bound"), "compute");
  EXPECT_TRUE(map.at("workloads")[2].at("features").at("coalescing").is_null());
  EXPECT_EQ(map.at("joins").size(), 2);
  ASSERT_EQ(map.at("redundant").size(), 1);
  EXPECT_EQ(map.at("redundant")[0].at("workload"), "b/p.json: copy");
  EXPECT_THAT(scratch.read("map.html"), HasSubstr("Principal components"));
}

}  // namespace
}  // namespace meparalel::test
