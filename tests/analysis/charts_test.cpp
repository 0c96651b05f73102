#include "analysis/core/charts/charts.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "analysis/core/point_labels.hpp"
#include "analysis/core/profile_report.hpp"
#include "tests/analysis/staged_run.hpp"

namespace meparalel::test {
namespace {

using namespace ::testing;

/// The share of a timeline's row that its bars fill, from the outline that follows its name.
double filled_share(const Svg& timeline, const std::string& row) {
  const std::string& markup = timeline.markup;
  const std::size_t rule = markup.find("d=\"M", markup.find(">" + row + "<"));
  std::istringstream outline(markup.substr(markup.find("d=\"M", rule + 1) + 4));
  double left = 0;
  double base = 0;
  outline >> left >> base;
  double x = left;
  double height = 0;
  double area = 0;
  char move = 0;
  for (double value = 0; outline >> move && move != 'z' && outline >> value;) {
    if (move == 'v') height -= value;
    if (move == 'H') area += height * (value - std::exchange(x, value));
  }
  return area / 16 / (x - left);
}

TEST(Timeline, FillsEachRowByItsShareOfTheTime) {
  const Profile profile =
      StagedRun().wait(4).on_gpu("up", 1, Action::upload).on_gpu("sum", 3).wait(2).profile();
  const Svg whole = draw_timeline(profile, {0, 10});
  EXPECT_NEAR(filled_share(whole, "(before the GPU)"), 0.4, 0.002);
  EXPECT_NEAR(filled_share(whole, "GPU copies"), 0.1, 0.002);
  EXPECT_NEAR(filled_share(whole, "GPU kernels"), 0.3, 0.002);
  EXPECT_NEAR(filled_share(whole, "GPU idle"), 0.2, 0.002);

  const Svg enlarged = draw_timeline(profile, working_period(profile).value());
  EXPECT_NEAR(filled_share(enlarged, "sum"), 0.75, 0.002);
  EXPECT_EQ(filled_share(enlarged, "GPU idle"), 0);
  EXPECT_THAT(enlarged.markup, Not(HasSubstr("before the GPU")));
}

TEST(Timeline, GathersTheShortestOfManyStagesInOneRow) {
  StagedRun run;
  for (int k = 1; k <= 20; ++k) run.stage("stage " + std::to_string(k), k);
  const Svg timeline = draw_timeline(run.profile(), {0, 210});
  EXPECT_NEAR(filled_share(timeline, "(other stages)"), 10 / 210.0, 0.002);
  EXPECT_THAT(timeline.markup, AllOf(HasSubstr(">stage 5<"), Not(HasSubstr(">stage 4<"))));
}

TEST(ProfilePage, StaysSmallForManyLaunchesAndIterations) {
  StagedRun run;
  for (int k = 0; k < 100'000; ++k) {
    run.on_gpu("tiny", 1e-6).wait(3e-6);
    run.trace.marks.push_back({run.trace.seconds, 1.0 / (k + 1), k % 3 > 0, k % 50});
  }
  const Profile profile = run.profile();
  // Each figure is in the page twice, the second time as the file that its link saves.
  EXPECT_LT(to_html(profile).size(), 280'000);
  EXPECT_NEAR(filled_share(draw_timeline(profile, {0, 0.4}), "GPU idle"), 0.75, 0.01);
}

std::vector<std::tuple<std::string, double, double, bool>> dots_of(const Plot& plot) {
  std::vector<std::tuple<std::string, double, double, bool>> dots;
  for (const Series& series : plot.series) {
    if (!series.dots) continue;
    for (const Point& p : series.points) dots.emplace_back(p.label, p.x, p.y, series.hollow);
  }
  return dots;
}

TEST(Roofline, PlacesDeclaredWorkUnderTheRoof) {
  const Profile profile = StagedRun().stage("read", 1).stage("sum", 2, {4e11, 8e11}).profile();
  const Plot plot = roofline_plot(profile).value();
  EXPECT_THAT(dots_of(plot), ElementsAre(FieldsAre("sum", 2, 400, false)));
  for (const Point& corner : plot.series.front().points) {
    EXPECT_DOUBLE_EQ(corner.y, std::min(1000 * corner.x, 10'000.0));
  }
}

TEST(Roofline, SetsCountedWorkBesideDeclaredWork) {
  using enum Count;
  StagedRun run;
  run.counted("add", {{dram_read_bytes, 6e11}, {fp32_instructions, 3e11}, {fp32_fused, 3e11}});
  run.trace.spans.push_back({run.trace.place_of("sum"), 0, 1, {1e11, 2e11}});
  EXPECT_THAT(dots_of(roofline_plot(run.profile()).value()),
              UnorderedElementsAre(FieldsAre("sum", 2, 200, false), FieldsAre("", 1, 600, true)));

  const Profile hashing =
      StagedRun()
          .counted("hash", {{dram_read_bytes, 1e11}, {integer_instructions, 5e11}})
          .profile();
  EXPECT_THAT(dots_of(roofline_plot(hashing).value()),
              ElementsAre(FieldsAre("hash (integer)", 5, 500, true)));
}

TEST(Convergence, MarksTheRejectedStepsAndKeepsASpikeWhenThinned) {
  Trace trace;
  for (int k = 1; k <= 50'000; ++k) {
    trace.marks.push_back({k * 0.5, k == 31'234 ? 7.0 : 1.0 / k, k != 8});
  }
  const Plot plot = cost_plot(trace, Along::iterations);
  EXPECT_EQ(plot.y.scale, Scale::log);
  EXPECT_THAT(plot.series[0].points, Contains(FieldsAre(31'234, 7, _, _)));
  EXPECT_EQ(plot.series[0].points.back().x, 50'000);
  EXPECT_THAT(plot.series[1].points, ElementsAre(FieldsAre(8, 0.125, _, _)));
  EXPECT_THAT(cost_plot(trace, Along::time).series[1].points, ElementsAre(Field(&Point::x, 4)));

  trace.marks[3].cost = -1;
  EXPECT_EQ(cost_plot(trace, Along::time).y.scale, Scale::linear);
}

TEST(ProfilePage, ShowsNothingOfWhatWasNotMeasured) {
  EXPECT_THAT(to_html(StagedRun().stage("sum", 1, {1e9, 1e9}).profile()),
              AllOf(HasSubstr("A full dot"), Not(HasSubstr("GPU idle")), Not(HasSubstr("hollow")),
                    Not(HasSubstr("Convergence")), Not(HasSubstr("DRAM"))));

  // Timers cannot tell how long a GPU worked for a stage.
  StagedRun untraced;
  untraced.stage("sum", 1, {1e9, 1e9}).trace.on_gpu = true;
  untraced.trace.gpu_roof = untraced.trace.host_roof;
  EXPECT_THAT(to_html(untraced.profile()), HasSubstr("No stage is placed"));
  EXPECT_THAT(to_html(StagedRun().profile()), Not(ContainsRegex("[^a-z](nan|inf)[^a-z]")));
}

TEST(ProfilePage, PutsFindingsFirstAndKeepsNamesAsText) {
  const std::string name = "<img src=\"x\">";
  StagedRun run;
  run.counted(name, {{Count::dram_read_bytes, 1e9}, {Count::integer_instructions, 1e9}});
  run.trace.title = name;
  run.trace.remarks = {name};
  Profile profile = run.profile();
  profile.findings = {{name, name, name, name, 0.5, 2}};
  const std::string html = to_html(profile);
  EXPECT_THAT(html, AllOf(HasSubstr("2.00x: &lt;img"), Not(HasSubstr("<img")),
                          Not(HasSubstr("<script")), Not(HasSubstr("http"))));
  EXPECT_LT(html.find("2.00x"), html.find("<svg"));
  EXPECT_LT(html.rfind("<svg"), html.find("<thead"));
}

TEST(PointLabels, TakeDifferentPlacesAroundOnePoint) {
  const std::string markup =
      svg::point_labels({{100, 100, "one"}, {100, 100, "two"}, {199, 50, "edge"}}, {0, 0, 200, 200})
          .markup;
  EXPECT_THAT(markup, HasSubstr(R"(x="107.0" y="100.0" dy=".35em" text-anchor="start">one)"));
  EXPECT_THAT(markup, HasSubstr(R"(x="93.0" y="100.0" dy=".35em" text-anchor="end">two)"));
  EXPECT_THAT(markup, HasSubstr(R"(text-anchor="end">edge)"));
}

}  // namespace
}  // namespace meparalel::test
