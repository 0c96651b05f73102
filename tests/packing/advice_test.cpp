// A refused job's advice is run as a user would type it, and so is a little more than was advised.
#include <regex>

#include "tests/packing/packs.hpp"

namespace grainpack {
namespace {

class Advice : public test::Packs {
 protected:
  std::string refusal(const std::string& line) {
    try {
      run(line);
    } catch (const Unreachable& error) {
      return error.what();
    }
    ADD_FAILURE() << line << " was packed";
    return "";
  }

  /// The number that takes the place of # in a pattern.
  static std::string number_in(const std::string& message, std::string pattern) {
    pattern.replace(pattern.find('#'), 1, "([0-9.]*[0-9])");
    std::smatch match;
    EXPECT_TRUE(std::regex_search(message, match, std::regex(pattern))) << message;
    return match[1];
  }

  void expect_close_fraction(const std::string& job, const std::string& too_much, double gap = 0) {
    SCOPED_TRACE(job);
    const std::string message = refusal(job + too_much);
    const std::string fraction = number_in(message, "ask for # or less");
    pack(job + " --solid-fraction " + fraction, gap);
    pack(job + " --porosity " + number_in(message, "porosity # or more"), gap);
    refusal(fmt::format("{} --solid-fraction {}", job, std::stod(fraction) + 0.01));
  }

  /// `share` is what one grain adds to the solid fraction.
  void expect_close_count(const std::string& job, int too_many, double share) {
    SCOPED_TRACE(job);
    const std::string message = refusal(fmt::format("{} --count {}", job, too_many));
    const int count = std::stoi(number_in(message, "ask for --count # or fewer"));
    EXPECT_EQ(run(fmt::format("{} --count {}", job, count)).packing.count(), count);
    refusal(fmt::format("{} --count {}", job, count + std::ceil(0.01 / share)));
  }
};
// Threads give the serial back end's bytes.
INSTANTIATE_TEST_SUITE_P(, Advice, testing::Values(lm::Backend::serial, lm::Backend::cuda),
                         [](const auto& test) { return std::string(lm::name(test.param)); });

TEST_P(Advice, NamesASolidFractionInATube) {
  expect_close_fraction("--diameter 5 --unit mm --cylinder 20,auto --count 120",
                        " --porosity 0.42");
}

TEST_P(Advice, NamesASolidFractionThatLeavesTheGap) {
  expect_close_fraction("--count 200 --gap 0.1", " --solid-fraction 0.6", 0.1);
  expect_close_fraction("--count 200 --gap 1", " --solid-fraction 0.5", 1);
}

TEST_P(Advice, NamesAVoidRatioWhereOneWasGiven) {
  const std::string job = "--dim 2 --sizes uniform:1,2 --box 20,20 --void-ratio ";
  pack(job + number_in(refusal(job + "0.1"), "void ratio # or more"));
}

TEST_P(Advice, NamesACountInAFixedContainer) {
  expect_close_count("--box 5.5,5.5,5.5", 220, M_PI / 6 / 166.375);
  expect_close_count("--box 5.5,5.5,5.5 --gap 0.1", 190, M_PI / 6 / 166.375);
  expect_close_count("--box 4.5,4.5,5 --unit mm --state settled", 104, M_PI / 6 / 101.25);
}

TEST_P(Advice, NamesScalingWhereNoCountFills) {
  EXPECT_THAT(refusal("--box 1.3,1.3,3"), testing::EndsWith("; pass --allow-scale"));
  pack("--box 1.3,1.3,3 --allow-scale true");
}

}  // namespace
}  // namespace grainpack
