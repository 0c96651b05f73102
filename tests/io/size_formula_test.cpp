// The curves of --sizes, against their closed forms.
#include <cmath>
#include <random>

#include "dem/options/read_job.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/program.hpp"

namespace grainpack::test {
namespace {

using testing::HasSubstr;

std::vector<double> drawn(const std::string& line, Index count = 200'000) {
  return read_job(flags(line), [](const std::string&) {}).sizes.diameters(count);
}

/// Of the sum of d^power, the share in grains no larger than `size`.
double share_below(const std::vector<double>& diameters, double size, int power) {
  double below = 0;
  double all = 0;
  for (const double d : diameters) {
    const double weight = std::pow(d, power);
    all += weight;
    below += d <= size ? weight : 0;
  }
  return below / all;
}

double normal_below(double z) { return std::erfc(-z / std::sqrt(2.0)) / 2; }

TEST(SizeFormula, NormalHasItsMeanAndDeviation) {
  const auto sizes = drawn("--unit mm --sizes normal:2,200um");
  double sum = 0;
  double squares = 0;
  for (const double d : sizes) {
    sum += d;
    squares += (d - 2) * (d - 2);
  }
  EXPECT_NEAR(sum / std::ssize(sizes), 2, 1e-6);
  EXPECT_NEAR(std::sqrt(squares / std::ssize(sizes)), 0.2, 1e-5);
  EXPECT_NEAR(share_below(drawn("--sizes normal:2,0.2 --by mass"), 2.2, 3), normal_below(1), 1e-4);
  EXPECT_THAT(drawn("--sizes normal:2,0", 3), testing::Each(2));
}

TEST(SizeFormula, NormalKeepsToItsRange) {
  const auto sizes = drawn("--sizes normal:1,0.5,0.5,1.25");
  EXPECT_NEAR(sizes.back(), 0.5, 1e-5);
  EXPECT_NEAR(sizes.front(), 1.25, 1e-5);
  EXPECT_NEAR(share_below(sizes, 1, 0),
              (0.5 - normal_below(-1)) / (normal_below(0.5) - normal_below(-1)), 1e-5);
  EXPECT_GE(drawn("--sizes normal:1,0.35").back(), 0.1);
}

TEST(SizeFormula, FullerPassesTheRootOfTheSize) {
  // (3 - 2) / (4 - 2), with the roots of 9, 4 and 16.
  EXPECT_NEAR(share_below(drawn("--sizes fuller:4,16"), 9, 3), 0.5, 1e-3);
  EXPECT_NEAR(share_below(drawn("--sizes Fuller:4,16 --dim 2"), 9, 2), 0.5, 1e-3);
  EXPECT_NEAR(share_below(drawn("--sizes fuller:1,16,0.25"), 1.5 * 1.5 * 1.5 * 1.5, 3), 0.5, 2e-3);
}

TEST(SizeFormula, RosinRammlerIsScaledToItsRange) {
  const auto whole = [](double d) { return 1 - std::exp(-std::pow(d / 100, 2.5)); };
  const auto sizes = drawn("--unit um --sizes rosin_rammler:0.1mm,2.5,40,180");
  for (const double d : {50, 100, 150}) {
    EXPECT_NEAR(share_below(sizes, d, 3), (whole(d) - whole(40)) / (whole(180) - whole(40)), 2e-4);
  }
}

TEST(SizeFormula, PercentilesAreMetHoweverTheyAreTyped) {
  const auto sizes = drawn("--sizes percentiles:10=5,50=10,90=18");
  EXPECT_NEAR(share_below(sizes, 5, 3), 0.1, 2e-4);
  EXPECT_NEAR(share_below(sizes, 10, 3), 0.5, 2e-4);
  EXPECT_NEAR(share_below(sizes, 18, 3), 0.9, 2e-4);
  // Half way in ln d is half way in the probit, which is -1.2816 at 10%.
  EXPECT_NEAR(share_below(sizes, std::sqrt(50), 3), normal_below(-1.28155 / 2), 2e-4);
  EXPECT_EQ(drawn("--sizes PERCENTILES:D90=18,d10=500cm,50%=10"), sizes);
  EXPECT_NEAR(share_below(drawn("--sizes percentiles:10=5,90=18 --by number"), 5, 0), 0.1, 1e-5);
}

TEST(SizeFormula, AnyRisingPercentilesAreMet) {
  std::mt19937_64 random(5);
  std::uniform_real_distribution<> share;
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<std::pair<double, double>> points{{trial % 2 == 0 ? 0 : 20 * share(random), 1}};
    while (points.back().first < 70) {
      points.emplace_back(points.back().first + 5 + 24 * share(random),
                          points.back().second * (1.01 + share(random)));
    }
    if (trial % 3 == 0) points.back().first = 100;
    std::string text;
    for (const auto& [percent, size] : points) text += fmt::format(",{}={}", percent, size);
    const SizeDistribution sizes =
        read_job(flags("--sizes percentiles:" + text.substr(1)), [](const std::string&) {}).sizes;
    for (const auto& [percent, size] : points)
      EXPECT_NEAR(100 * sizes.passing(size, Basis::mass), percent, 1e-8) << text;
  }
}

TEST(SizeFormula, MistakesAreNamed) {
  for (const auto& mistake : std::vector<std::pair<std::string, std::string>>{
           {"normal:2mm,0.2", "SD is a length"},
           {"normal:1,-0.1", "SD must not be negative"},
           {"normal:1,0.1,0.5", "MEAN,SD or"},
           {"normal:1mm,0.1mm,0.5,2", "nothing of this curve"},
           {"normal:1,0,2,3", "nothing of this curve"},
           {"fuller:0,16", "must be positive"},
           {"fuller:1,16,50", "Fuller's is 0.5"},
           {"rosin-rammler:100,1.5", "D63,N,MIN,MAX"},
           {"rosin-rammler:100,0,10,300", "the exponent N"},
           {"rosin-rammler:100um,1.5,10,300", "nothing of this curve"},
           {"percentiles:5,10,18", "is not PERCENT=DIAMETER"},
           {"percentiles:50=10", "at least two"},
           {"percentiles:0.1=5,0.5=10,0.9=18", "are in percent"},
           {"percentiles:10=18,50=10,90=5", "D50 must be larger than D10"},
           {"percentiles:10=5,10=6", "D10 twice"},
           {"percentiles:120=10,250=50", "120 is no percentage"},
           {"percentiles:49.9=1,50=100", "0=MIN and 100=MAX"}}) {
    EXPECT_THAT([&] { drawn("--sizes " + mistake.first, 1); }, Refuses(mistake.second));
  }
}

using SizesCommand = Program;

TEST_F(SizesCommand, ShowsAFormula) {
  ASSERT_EQ(shell("grainpack sizes --sizes percentiles:10=5,50=10,90=18 --unit um --json s.json"),
            0);
  EXPECT_THAT(out, HasSubstr("d10 5 um, d50 10 um, d90 18 um"));
  EXPECT_NEAR(json("s.json")["table"][5]["size"], 10, 1e-9);
  EXPECT_NEAR(json("s.json")["table"][5]["passing"], 0.5, 1e-9);

  ASSERT_EQ(shell("grainpack sizes --sizes rosin-rammler:100,1,10mm,300mm --json s.json"), 0);
  EXPECT_THAT(err, HasSubstr("only 0.29% of this curve"));
  EXPECT_EQ(json("s.json")["warnings"].size(), 1);
  ASSERT_EQ(shell("grainpack sizes --sizes percentiles:5=10,10=50,18=90"), 0);
  EXPECT_THAT(err, HasSubstr("82% of this curve lies beyond its percentiles"));
  EXPECT_EQ(shell("grainpack sizes"), 2);
  EXPECT_EQ(shell("grainpack sizes sand.csv --sizes uniform:1,2"), 2);
  EXPECT_THAT(err, HasSubstr("both set the sizes"));
}

}  // namespace
}  // namespace grainpack::test
