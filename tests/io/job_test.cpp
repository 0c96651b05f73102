#include "dem/options/read_job.hpp"
#include "dem/options/settings.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack {
namespace {

using test::Refuses;

Job job_of(const Settings& settings) {
  return read_job(settings, [](const std::string&) {});
}

TEST(Options, LengthsComeOutInTheJobsUnit) {
  const Job job =
      job_of(test::flags("--unit mm --sizes uniform:75um,0.2CM --box 1in,0.1m,30 --gap 5µm"));
  EXPECT_EQ(job.sizes.smallest(), 0.075);
  EXPECT_EQ(job.sizes.largest(), 2);
  EXPECT_EQ(job.container.bounds.high, (Vec3{25.4, 100, 30}));
  EXPECT_EQ(job.gap, 0.005);
}

TEST(Options, TheThreeDensitiesMeanTheSame) {
  for (const char* line : {"--solid-fraction 0.625", "--porosity 0.375", "--void-ratio 0.6"}) {
    EXPECT_DOUBLE_EQ(*job_of(test::flags(line)).solid_fraction, 0.625);
  }
}

TEST(Options, TrimmingSaysWhatItLeavesOut) {
  std::string said;
  const Job job = read_job(test::flags("--sizes loguniform:1,16 --by mass --trim 2,4"),
                           [&](const std::string& text) { said = text; });
  EXPECT_EQ(job.sizes.largest(), 4);
  EXPECT_THAT(said, testing::HasSubstr("25% of the mass at the fine end and 50% at the coarse"));
}

TEST(Options, BadValuesAreRefusedWithTheirCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--diameter -1", "--diameter -1: a length must be positive"},
      {"--diameter nan", "not a number"},
      {"--diameter 1,5", "decimal point"},
      {"--diameter 2furlong", "'furlong' is not a unit"},
      {"--diameter 1 --sizes uniform:1,2", "--diameter and --sizes both set the sizes"},
      {"--porosity 38", "between 0 and 1"},
      {"--porosity 0.4 --void-ratio 0.6", "both set the fraction"},
      {"--count 1.5", "whole number"},
      {"--count 1e12", "whole number from 1 to 130000000"},
      {"--seed -1", "whole number"},
      {"--sizes uniform:2,1", "MIN is larger"},
      {"--sizes gaussian:1,2", "must start with"},
      {"--sizes classes:1=0", "every share is 0"},
      {"--sizes classes:1=1,2=-1", "no share"},
      {"--sizes lognormal:1,30", "SIGMA"},
      {"--sizes uniform:1,2 --trim 3,4", "no grain has a size"},
      {"--sieve-unit mm", "it needs --sieve"},
      {"--inside 0,0,0", "it needs --mesh"},
      {"--box 1,auto,1", "only the last"},
      {"--box 1,1 --dim 3", "the box has 2 lengths"},
      {"--box 1,1 --periodic z", "axes xy"},
      {"--periodic xy", "it needs --box"},
      {"--cylinder 1,1 --dim 2", "a cylinder is 3D"},
      {"--cylinder 1,1 --periodic x", "wall across x"},
      {"--box 1,1,1 --fill-height 2", "measures only 1 m along z"},
      {"--box 1,1,1 --periodic z --fill-height 0.5", "needs a floor"},
      {"--sphere 0,5", "decimal point"},
      {"--sphere auto", "between two flat ends"},
      {"--gap -1", "negative"},
      {"--state loose", "free or jammed"},
      {"--backend serial --threads 2", "one thread"}};
  for (const auto& refused : cases) {
    EXPECT_THAT([&] { job_of(test::flags(refused.first)); }, Refuses(refused.second))
        << refused.first;
  }
}

class JobFile : public testing::Test {
 protected:
  Settings read(std::string_view text) {
    return read_job_file(scratch_.write("jobs/job.toml", text));
  }

  test::Scratch scratch_;
};

TEST_F(JobFile, ReadsTheSameHoweverItIsTyped) {
  for (const char* text : {"format = 1\nbox = [1, 2.5, \"300cm\"]\nperiodic = "
                           "\"xy\"\nsolid-fraction = 0.5\ncount = 1000\n",
                           "\xEF\xBB\xBF# A sample\r\n\r\nBox=\"1, 2.5, "
                           "3\"\r\nPERIODIC=['X','Y']\r\nsolid_fraction='.5'\r\ncount=1e3"}) {
    const Job job = job_of(read(text));
    EXPECT_EQ(job.container.bounds, (Domain{.high = {1, 2.5, 3}, .periodic = {true, true, false}}));
    EXPECT_EQ(job.solid_fraction, 0.5);
    EXPECT_EQ(job.count, 1000);
  }
}

TEST_F(JobFile, PathsAreRelativeToIt) {
  scratch_.write("sand.csv", "Size (mm),Percent passing\n1,0\n2,100\n");
  EXPECT_EQ(job_of(read("sieve = '../sand.csv'")).sizes.largest(), 0.002);
}

TEST_F(JobFile, AFlagOverridesItsKeyAndThatKeysRivals) {
  Settings settings = read("seed = 5\ncount = 10\nporosity = 0.4\nbox = [4, 4, 4]");
  settings.override_with(test::flags("--count 20 --solid-fraction 0.3 --sphere 9"));
  const Job job = job_of(settings);
  EXPECT_EQ(job.seed, 5);
  EXPECT_EQ(job.count, 20);
  EXPECT_EQ(job.solid_fraction, 0.3);
  EXPECT_EQ(job.container.kind, find_container_kind("sphere"));
}

TEST_F(JobFile, FaultsAreNamedWithTheirLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"count = 1\nporosty = 0.4", "line 2: porosty is not an option; did you mean porosity?"},
      {"\nporosity = 0,4", "job.toml line 2"},
      {"\n\ncount = -4", "line 3: count -4"},
      {"count = 1\nCount = 2", "both set the count"},
      {"[sizes]\ndiameter = 1", "is a section"},
      {"box = [[1, 2]]", "must be a number"},
      {"format = 2", "the only job format"}};
  for (const auto& refused : cases) {
    EXPECT_THAT([&] { job_of(read(refused.first)); }, Refuses(refused.second));
  }
}

}  // namespace
}  // namespace grainpack
