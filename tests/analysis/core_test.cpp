#include <gmock/gmock.h>

#include <cmath>
#include <regex>

#include "analysis/core/plot.hpp"
#include "analysis/core/stage_clock.hpp"

namespace meparalel {
namespace {

using namespace ::testing;

std::vector<std::string> labels(Scale scale, const std::vector<double>& values) {
  std::vector<std::string> result;
  for (const Tick& tick : ticks({.scale = scale}, values)) {
    if (!tick.label.empty()) result.push_back(tick.label);
  }
  return result;
}

/// The number that each match of `pattern` captures.
std::vector<double> numbers(const Svg& svg, const char* pattern) {
  const std::regex expression(pattern);
  std::vector<double> found;
  for (std::sregex_iterator match(svg.markup.begin(), svg.markup.end(), expression), end;
       match != end; ++match) {
    found.push_back(std::stod((*match)[1]));
  }
  return found;
}

TEST(Page, KeepsTextAsTextInEveryPart) {
  const std::string text = "<i a=\"b\">&";
  Page page(text);
  page.heading(text);
  page.paragraph(text);
  page.list({text});
  page.facts({{text, text}});
  page.table({{{text}}, {{text}}});
  page.png("", text);
  page.figure(draw(Plot{{text}, {text}, {{text, {{1, 1}}}}}), text);
  page.figure(draw(ShareChart{{text}, {{text, {1}}}}), text);
  EXPECT_THAT(page.html(), AllOf(HasSubstr("<p>&lt;i a=&quot;b&quot;&gt;&amp;</p>"),
                                 Not(HasSubstr("<i ")), Not(HasSubstr("\"b\""))));
}

TEST(Page, EmbedsBytesInBase64) {
  for (const auto& [bytes, encoded] : {std::pair{"f", "Zg=="},
                                       {"fo", "Zm8="},
                                       {"foobar", "Zm9vYmFy"},
                                       {"\x89PNG\xff", "iVBOR/8="}}) {
    Page page("");
    page.png(bytes, "");
    EXPECT_THAT(page.html(), HasSubstr(std::string("base64,") + encoded + '"'));
  }
}

TEST(Table, AlignsItsColumns) {
  EXPECT_EQ(aligned_text({{{"n", Align::right}, {"name"}}, {{"100", "a"}, {"5", ""}}}),
            "  n  name\n100  a\n  5\n");
}

TEST(Ticks, AreRoundNumbers) {
  EXPECT_THAT(labels(Scale::linear, {-0.07, 0.33}),
              ElementsAre("-0.1", "0", "0.1", "0.2", "0.3", "0.4"));
  EXPECT_THAT(labels(Scale::log, {100, 1e6}), ElementsAre("100", "1000", "10000", "1e5", "1e6"));
  EXPECT_THAT(labels(Scale::log, {0.7, 4}), ElementsAre("0.5", "1", "2", "5"));
}

TEST(Ticks, EncloseAnyRange) {
  for (const Scale scale : {Scale::linear, Scale::log}) {
    for (const double low : {1e-12, 0.3, 1.0, 999.0}) {
      for (const double ratio : {1.0, 1.0001, 1.5, 10.0, 1e20}) {
        const std::vector<Tick> found = ticks({.scale = scale}, {low, low * ratio});
        const double rounding = 1e-9 * low * ratio;
        EXPECT_LE(found.front().value, low + rounding);
        EXPECT_GE(found.back().value, low * ratio - rounding);
        EXPECT_THAT(labels(scale, {low, low * ratio}), SizeIs(AllOf(Ge(2), Le(10))));
      }
    }
  }
}

TEST(Plot, SpacesDecadesEvenlyAndSkipsWhatHasNoPlace) {
  const Series series{.points = {{1, 1}, {0, 5}, {10, 2}, {20, NAN}, {100, 3}}};
  const Svg svg = draw(Plot{.x = {.scale = Scale::log}, .series = {series}});
  const std::vector<double> x = numbers(svg, "cx=\"([^\"]+)");
  const std::vector<double> y = numbers(svg, "cy=\"([^\"]+)");
  ASSERT_THAT(x, SizeIs(3));
  EXPECT_NEAR(x[1] - x[0], x[2] - x[1], 0.2);
  EXPECT_GT(x[1], x[0]);
  EXPECT_LT(y[1], y[0]);
  EXPECT_THAT(svg.markup, Not(HasSubstr("nan")));
}

TEST(ShareChart, DividesABarInProportion) {
  const Svg svg = draw(ShareChart{{"a", "b", "c"}, {{"run", {2, 0, 6}}, {"idle", {0, 0, 0}}}});
  const std::vector<double> widths = numbers(svg, "<rect x=[^>]* width=\"([^\"]+)");
  ASSERT_THAT(widths, SizeIs(2));
  EXPECT_NEAR(widths[1] / widths[0], 3, 0.01);
  EXPECT_THAT(svg.markup, HasSubstr("c 75%"));
}

TEST(StageClock, SumsEachStageAndWaitsAtBothEnds) {
  int waits = 0;
  StageClock clock([&] { ++waits; });
  for (const std::string_view name : {lm::stage::step, lm::stage::update, lm::stage::step}) {
    const lm::ScopedStage stage(&clock, name, {.bytes = 8, .flops = 3});
  }
  EXPECT_EQ(waits, 6);
  EXPECT_THAT(clock.totals(), ElementsAre(FieldsAre("step", Ge(0), 2, FieldsAre(16, 6)),
                                          FieldsAre("update", Ge(0), 1, FieldsAre(8, 3))));
}

TEST(StageClock, KeepsADeviceFaultForItsReader) {
  bool broken = false;
  StageClock clock([&] {
    if (broken) throw std::runtime_error("the GPU failed");
  });
  clock.begin(lm::stage::step);
  broken = true;
  clock.end(lm::stage::step, {});
  EXPECT_THROW(clock.totals(), std::runtime_error);
}

}  // namespace
}  // namespace meparalel
