#include <gmock/gmock.h>

#include <random>

#include "analysis/core/compare/difference.hpp"
#include "tests/analysis/staged_run.hpp"

namespace meparalel::test {
namespace {

using namespace ::testing;

std::vector<std::string> verdicts(const StagedRun& a, const StagedRun& b) {
  std::vector<std::string> lines;
  for (const TimeChange& stage : compare(a.profile(), b.profile()).stages) {
    if (stage.name_a.starts_with('(')) continue;
    lines.push_back(stage.name_a + "/" + stage.name_b + " " + std::string(name(stage.verdict())));
  }
  return lines;
}

TEST(Compare, TellsChangeFromNoiseByHowAStageWasTimed) {
  EXPECT_THAT(verdicts(StagedRun().on_gpu("a", 1).on_gpu("b", 1).on_gpu("c", 1),
                       StagedRun().on_gpu("a", 0.96).on_gpu("b", 0.94).on_gpu("c", 1.06)),
              ElementsAre("a/a same", "b/b faster", "c/c slower"));
  // One short call may have been held up. Many calls, or a long one, were not.
  EXPECT_THAT(
      verdicts(StagedRun().stage("once", 0.1).stage("often", 0.1, {}, 100).stage("long", 10),
               StagedRun().stage("once", 0.08).stage("often", 0.08, {}, 100).stage("long", 8)),
      ElementsAre("once/once same", "often/often faster", "long/long faster"));
  EXPECT_THAT(verdicts(StagedRun().stage("brief", 1e-6), StagedRun().stage("brief", 9e-5)),
              ElementsAre("brief/brief same"));
}

TEST(Compare, PairsAKernelWhoseTemplateArgumentsChangedIfThatIsClear) {
  EXPECT_THAT(verdicts(StagedRun().on_gpu("sum<32>", 2).on_gpu("old", 1),
                       StagedRun().on_gpu("young", 1).on_gpu("sum<33>", 1)),
              ElementsAre("sum<32>/sum<33> faster", "old/ gone", "/young new"));
  EXPECT_THAT(
      verdicts(StagedRun().on_gpu("f<1>", 1).on_gpu("f<2>", 1), StagedRun().on_gpu("f<3>", 1)),
      ElementsAre("f<1>/ gone", "f<2>/ gone", "/f<3> new"));
}

Profile with_findings(const StagedRun& run, std::vector<Finding> findings) {
  Profile profile = run.profile();
  profile.findings = std::move(findings);
  return profile;
}

Finding saving(const char* rule, const char* stage, double seconds) {
  return {.rule = rule, .stage = stage, .saved_seconds = seconds};
}

TEST(Compare, SetsThePredictedGainAgainstTheActual) {
  const Difference difference = compare(
      with_findings(StagedRun().on_gpu("a", 8).on_gpu("b", 8).on_gpu("c", 4),
                    {saving("mended", "a", 4), saving("mended", "a", 1), saving("eased", "b", 6),
                     saving("kept", "c", 2), saving("all", "", 7)}),
      with_findings(
          StagedRun().on_gpu("a", 2).on_gpu("b", 4).on_gpu("c", 4),
          {saving("eased", "b", 1), saving("kept", "c", 1.9), saving("mended", "c", 0.5)}));
  EXPECT_THAT(difference.outcomes,
              ElementsAre(FieldsAre("mended", "a", Fate::gone, 5, 6, IsNan()),
                          FieldsAre("eased", "b", Fate::smaller, 5, 4, 1),
                          FieldsAre("kept", "c", Fate::remains, IsNan(), IsNan(), 1.9),
                          FieldsAre("all", "", Fate::gone, 7, 10, IsNan()),
                          FieldsAre("mended", "c", Fate::added, IsNan(), IsNan(), 0.5)));
  EXPECT_THAT(to_text(difference), ContainsRegex("mended +a +gone +5.00 s +6.00 s +1.33x +1.43x"));
}

TEST(Compare, DoesNotTakeARenamedKernelForAGain) {
  const Profile before = with_findings(StagedRun().on_gpu("old", 8), {saving("slow", "old", 6)});
  EXPECT_THAT(compare(before, with_findings(StagedRun().on_gpu("young", 3), {})).outcomes,
              ElementsAre(FieldsAre("slow", "old", Fate::gone, 6, 5, IsNan())));
  EXPECT_THAT(
      compare(before, with_findings(StagedRun().on_gpu("young", 8), {saving("slow", "young", 6)}))
          .outcomes,
      ElementsAre(Field(&Outcome::fate, Fate::remains)));
}

TEST(Compare, CreditsAFindingOnlyWithWhatTheWholeRunSaved) {
  // The time of the copies has gone into pinning their memory.
  const Difference difference = compare(
      with_findings(StagedRun().stage("allocate", 1).stage("copy", 4).stage("solve", 5),
                    {saving("pin", "copy", 3)}),
      with_findings(StagedRun().stage("allocate", 3.8).stage("copy", 1).stage("solve", 5), {}));
  EXPECT_NEAR(difference.outcomes.at(0).actual_seconds, 0.2, 1e-9);
  EXPECT_THAT(to_text(difference),
              AllOf(HasSubstr("differ by no more than their noise"), HasSubstr("within noise")));
}

Profile repeated(const std::vector<double>& seconds) {
  Profile profile = StagedRun().stage("solve", seconds.front()).profile();
  for (const double one : seconds) profile.trace.repeats.push_back({one, {{"solve", one}}});
  return profile;
}

TEST(Compare, MeasuresTheNoiseOfRepeats) {
  // A change of 5% is under the fixed rule's noise, and one of 20% over it.
  const Difference quiet = compare(repeated({10.0, 10.1, 9.9}), repeated({9.5, 9.6, 9.4}));
  EXPECT_EQ(quiet.run.verdict(), Verdict::faster);
  EXPECT_NEAR(quiet.run.noise, 4.30 * 0.1 * std::sqrt(2.0 / 3), 1e-9);
  EXPECT_EQ(quiet.stages.at(0).verdict(), Verdict::faster);
  EXPECT_EQ(compare(repeated({10, 13, 7}), repeated({8, 11, 5})).run.verdict(), Verdict::same);
  EXPECT_EQ(compare(repeated({10, 13, 7}), repeated({8})).run.verdict(), Verdict::same);
}

TEST(Compare, SeldomTakesChanceForAChange) {
  std::mt19937 random(8);
  const auto runs = [&] {
    std::vector<double> seconds(5);
    for (double& one : seconds) one = std::normal_distribution(10.0, 1.0)(random);
    return repeated(seconds);
  };
  int changes = 0;
  for (int round = 0; round < 400; ++round)
    changes += compare(runs(), runs()).run.verdict() != Verdict::same ? 1 : 0;
  EXPECT_LE(changes, 20);
}

using Quality = std::map<std::string, double>;

std::vector<std::string> warned(const Trace& a, const Trace& b) {
  std::vector<std::string> topics;
  for (const Warning& warning : compare(analyse(a), analyse(b)).warnings) {
    topics.push_back(warning.about);
  }
  return topics;
}

Trace bed(double count, double fraction, double overlap, double d50, double contacts) {
  return {.quality = {{"count", count},
                      {"solid_fraction", fraction},
                      {"max_overlap", overlap},
                      {"d50", d50},
                      {"coordination", contacts}}};
}

TEST(Compare, TakesAnotherSeedForTheSameQuality) {
  // The furthest apart of five seeds, for a filled, a jammed and a stressed bed.
  EXPECT_THAT(warned(bed(841, 0.6095, 0, 0.8466, 7.58), bed(860, 0.6131, 0, 0.8296, 7.64)),
              IsEmpty());
  EXPECT_THAT(warned(bed(200, 0.6367, 0, 1, 6.09), bed(200, 0.6436, 0, 1, 6.16)), IsEmpty());
  EXPECT_THAT(warned(bed(300, 0.6753, 0.0358, 1, 7.54), bed(300, 0.6793, 0.0407, 1, 7.61)),
              IsEmpty());
}

TEST(Compare, WarnsOfEachDifferenceInQuality) {
  const Trace base = bed(1e5, 0.64, 0, 1, 6);
  for (const auto& [key, value] : Quality{{"count", 9.5e4},
                                          {"solid_fraction", 0.635},
                                          {"max_overlap", 1e-5},
                                          {"d50", 1.02},
                                          {"coordination", 5.7},
                                          {"given_once", 1}}) {
    Trace other = base;
    other.quality[key] = value;
    EXPECT_THAT(warned(base, other), ElementsAre(key));
    EXPECT_THAT(warned(other, base), ElementsAre(key));
  }
  EXPECT_THAT(warned({.quality = {{"exit_status", 137}}}, {.quality = {{"exit_status", 138}}}),
              ElementsAre("exit_status"));
}

TEST(Compare, WarnsOfAnotherProcessorOrMethod) {
  const Trace traced = StagedRun().on_gpu("a", 1).trace;
  Trace other = traced;
  other.gpu->name = "another GPU";
  EXPECT_THAT(warned(traced, other), ElementsAre("processor"));
  EXPECT_THAT(warned(traced, StagedRun().counted("a", {}).trace), ElementsAre("method"));
  EXPECT_THAT(warned(traced, StagedRun().stage("a", 1).trace), ElementsAre("processor", "method"));
}

TEST(Compare, KeepsNamesAsTextOnItsPage) {
  const std::string text = "<img src=x>";
  StagedRun run;
  const Profile plain = run.stage(text, 1).profile();
  run.trace.quality[text] = 1;
  EXPECT_THAT(to_html(compare(plain, run.profile(), text, text)),
              AllOf(HasSubstr("&lt;img src=x&gt; is not given in A"), Not(HasSubstr("<img"))));
}

}  // namespace
}  // namespace meparalel::test
