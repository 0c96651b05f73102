// The warning that the diameters of Baranau's generator are unscaled.
#include <fmt/format.h>

#include <numbers>
#include <random>

#include "tests/solvers/format_named.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Baranau : public testing::Test {
 protected:
  /// Of 64 grains on a cubic lattice, which touch at the diameter 1.
  std::vector<std::string> warnings(const std::string& name, double diameter, double scatter = 0) {
    PackingReport report;
    std::mt19937 random(5);
    for (const double x : {0, 1, 2, 3}) {
      for (const double y : {0, 1, 2, 3}) {
        for (const double z : {0, 1, 2, 3}) {
          const double own = diameter + scatter * std::exponential_distribution<double>()(random);
          report.packing.grains.push_back({{x, y, z}, own / 2});
        }
      }
    }
    format_named("xyzd").write(scratch / name, report);
    return format_named("xyzd").read(scratch / name).warnings;
  }

  /// The run was given this diameter, and reached 1.
  void write_nfo(double given) const {
    const auto porosity = [](double d) { return 1 - std::numbers::pi / 6 * d * d * d; };
    scratch.write("packing.nfo",
                  fmt::format("N: 64\r\n Dimensions: 4 4 4\r\n Theoretical Porosity: {:.15g}\r\n"
                              "Final Porosity: {:.15g} (Tolerance: 1.0001)\r\n",
                              porosity(given), porosity(1)));
  }

  Scratch scratch;
};

TEST_F(Baranau, TheFactorComesFromTheNfoFile) {
  write_nfo(1.024);
  EXPECT_THAT(warnings("packing.xyzd", 1.024),
              ElementsAre(HasSubstr("nfo, multiply them by 0.9765625,")));
  EXPECT_THAT(warnings("packing.xyzd", 0.9), ElementsAre(HasSubstr("may be of other grains")));
  write_nfo(0.8);
  EXPECT_THAT(warnings("renamed.xyzd", 0.8), ElementsAre(HasSubstr("by 1.25,")));
}

TEST_F(Baranau, WithoutItTheNameOrTheOverlapsTell) {
  EXPECT_THAT(warnings("packing.xyzd", 0.9), ElementsAre(HasSubstr("unscaled. If it made")));
  EXPECT_THAT(warnings("renamed.xyzd", 1.25), ElementsAre(HasSubstr("overlap by 20%")));
  scratch.write("packing.nfo", "N: 64\nFinal Porosity: none\n");
  EXPECT_THAT(warnings("packing.xyzd", 0.9), ElementsAre(HasSubstr("unscaled. If it made")));
}

TEST_F(Baranau, OtherBedsDrawNoWarning) {
  EXPECT_THAT(warnings("touching.xyzd", 1), IsEmpty());
  EXPECT_THAT(warnings("loaded.xyzd", 1, 0.01), IsEmpty());
  const PackingReport discs{.packing = {.grains = {{{0, 0, 0}, 0.6}, {{1, 0, 0}, 0.6}}}};
  format_named("xyzd").write(scratch / "discs.xyzd", discs);
  EXPECT_THAT(format_named("xyzd").read(scratch / "discs.xyzd").warnings, IsEmpty());
  write_nfo(1.024);
  EXPECT_THAT(warnings("packing.xyzd", 1), IsEmpty()) << "these are scaled already";
  EXPECT_THAT(warnings("another.xyzd", 0.9), IsEmpty());
}

}  // namespace
}  // namespace grainpack::test
