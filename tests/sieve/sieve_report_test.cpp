#include "dem/sieve/sieve_report.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "dem/model/grain.hpp"
#include "dem/model/size_distribution.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack {
namespace {

using ::testing::HasSubstr;

const Unit millimetre = *find_unit("mm");

SizeDistribution sizes_of(const SieveCurve& curve) {
  return {curve.bands(millimetre), Basis::mass, 3};
}

nlohmann::json json_of(const SieveCurve& curve, const SizeDistribution& sizes) {
  return nlohmann::json::parse(sieve_report_json(curve, sizes, millimetre));
}

TEST(SieveReport, OttawaSandHasItsKnownGrading) {
  const SieveCurve curve = read_sieve({GRAINPACK_SOURCE_DIR "/data/ottawa_f65.csv"}, {});
  const Grading found = grading(sizes_of(curve));
  EXPECT_NEAR(found.d10, 0.1347, 5e-5);
  EXPECT_NEAR(found.d50, 0.1990, 5e-5);
  EXPECT_NEAR(found.d90, 0.2756, 5e-5);
  EXPECT_NEAR(fair_count(sizes_of(curve)), 1750, 750);
}

TEST(SieveReport, GivesTheGradingInTheAskedUnit) {
  // A straight line over two decades: the size that a share p passes is 0.1 * 100^p mm.
  const SieveCurve curve = parse_sieve("Size (um),Passing\n100,0\n10000,100\n", "a.csv", {});
  const auto report = json_of(curve, sizes_of(curve));
  EXPECT_EQ(report["format"], 1);
  EXPECT_EQ(report["file_unit"], "um");
  EXPECT_NEAR(report["d10"], std::pow(10, -0.8), 1e-12);
  EXPECT_NEAR(report["d50"], 1, 1e-12);
  EXPECT_NEAR(report["d90"], std::pow(10, 0.8), 1e-12);
  EXPECT_NEAR(report["cu"], 10, 1e-12);
  EXPECT_NEAR(report["cc"], std::pow(10, -0.2), 1e-12);
  EXPECT_EQ(report["table"][1]["size"], 10);
  EXPECT_FALSE(report.contains("measured"));
  const std::string text = sieve_report_text(curve, sizes_of(curve), millimetre);
  EXPECT_THAT(text, HasSubstr("d10 0.1585 mm, d50 1 mm, d90 6.31 mm"));
  EXPECT_THAT(text, HasSubstr("Cu 10, Cc 0.631"));
  EXPECT_THAT(text, HasSubstr("size ratio 100"));

  const SizeDistribution trimmed = sizes_of(curve).trimmed(1, 10);
  EXPECT_NEAR(json_of(curve, trimmed)["d50"], std::sqrt(10), 1e-12);
  EXPECT_THAT(sieve_report_text(curve, trimmed, millimetre),
              HasSubstr("50% of the curve is left out"));
}

TEST(SieveReport, GivesTheMeasuredValuesWhenMassIsLeftOut) {
  const SieveCurve curve = parse_sieve("Size (millimetre),Passing\n1,20\n256,100\n", "a.csv", {});
  const auto report = json_of(curve, sizes_of(curve));
  // The size doubles with each 10% of the sample.
  EXPECT_NEAR(report["measured"]["d50"], 8, 1e-9);
  EXPECT_TRUE(report["measured"]["d10"].is_null());
  EXPECT_NEAR(report["d50"], 16, 1e-9);
  EXPECT_NEAR(report["left_out"]["finer"], 0.2, 1e-12);
  EXPECT_THAT(sieve_report_text(curve, sizes_of(curve), millimetre),
              HasSubstr("d10 off the curve, d30 2 mm, d50 8 mm"));
}

TEST(SieveReport, TellsTheMeasuredGradingFromTheRescaledOne) {
  const SieveCurve curve =
      parse_sieve("Size (mm),Passing\n0.1,5\n0.2,10\n1,30\n2,60\n5,100\n", "a.csv", {});
  const auto report = json_of(curve, sizes_of(curve));
  EXPECT_NEAR(report["measured"]["cu"], 10, 1e-9);
  EXPECT_NEAR(report["measured"]["cc"], 2.5, 1e-9);
  EXPECT_EQ(report["rescaled"], true);
  const std::string text = sieve_report_text(curve, sizes_of(curve), millimetre);
  EXPECT_THAT(text, HasSubstr("; Cu 10, Cc 2.5\n"));
  EXPECT_THAT(text,
              ::testing::ContainsRegex("grading +Cu [0-9.]+, Cc [0-9.]+ .of the rescaled curve"));
}

TEST(SieveReport, JsonSurvivesTextThatIsNotUtf8) {
  const SieveCurve curve = parse_sieve("Size (millimetre),Areia m\xE9\n1,0\n2,100\n", "a.csv", {});
  EXPECT_EQ(json_of(curve, sizes_of(curve))["column"], "Areia m\ufffd");
}

TEST(FairCount, MakesOneCoarseGrainAHundredthOfTheSolids) {
  EXPECT_EQ(fair_count({{{3, 3, 1}}, Basis::mass, 3}), 100);
  // Half of the mass is 50 large grains, and the other half 8 or 4 times as many small ones.
  const std::vector<SizeBand> classes{{1, 1, 50}, {2, 2, 50}};
  EXPECT_EQ(fair_count({classes, Basis::mass, 3}), 450);
  EXPECT_EQ(fair_count({classes, Basis::mass, 2}), 250);
  // A rare coarse class: 1 grain of size 10, and 99,000 of size 1.
  EXPECT_EQ(fair_count({{{1, 1, 99}, {10, 10, 1}}, Basis::mass, 3}), 99001);
}

TEST(FairCount, SamplesOfThatSizeOrMoreAreFair) {
  std::mt19937 random(6);
  std::vector<SizeDistribution> all{SizeDistribution::log_normal(1, 0.4, Basis::mass, 3)};
  for (int trial = 0; trial < 30; ++trial) {
    std::vector<SizeBand> bands;
    for (const double low : {1.0, 2.0, 4.0}) {
      bands.push_back({low, low * (1 + random() % 3 / 2.0), std::pow(0.2, random() % 6)});
    }
    all.emplace_back(bands, Basis::mass, 2 + trial % 2);
  }
  for (const SizeDistribution& sizes : all) {
    for (const double factor : {1.0, 1.3, 3.0}) {
      const auto count = static_cast<Index>(factor * fair_count(sizes));
      const std::vector<double> diameters = sizes.diameters(count);
      const double solids = count * sizes.mean_volume();
      EXPECT_LE(grain_volume(diameters.front(), sizes.dim()) / solids, 0.01 + 1e-12);
      EXPECT_NEAR(solid_volume(diameters, sizes.dim()) / solids, 1, 0.01);
    }
  }
}

}  // namespace
}  // namespace grainpack
