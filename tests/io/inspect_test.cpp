// `inspect` of beds that other programs made.
#include <numbers>

#include "tests/support/program.hpp"

namespace grainpack::test {
namespace {

using testing::HasSubstr;

class Inspect : public Program {
 protected:
  /// A cubic lattice of spheres of spacing 1, with its corner at the origin, as rows of a dump.
  static std::string lattice(int side, double radius, bool round = false) {
    std::string rows;
    for (int k = 0; k < side * side * side; ++k) {
      const auto at = [&](int place) { return place % side + 0.5; };
      if (round && std::hypot(at(k) - side / 2.0, at(k / side) - side / 2.0) + radius > side / 2.0)
        continue;
      rows += fmt::format("{} {} {} {}\n", at(k), at(k / side), at(k / side / side), radius);
    }
    return rows;
  }

  void write_dump(const std::string& rows, const char* styles, double low, double high) {
    scratch.write("bed.dump",
                  fmt::format("ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{0}\nITEM: BOX BOUNDS "
                              "{1}\n{2} {3}\n{2} {3}\n{2} {3}\nITEM: ATOMS x y z radius\n{4}",
                              std::ranges::count(rows, '\n'), styles, low, high, rows));
  }

  nlohmann::json inspect(const std::string& flags) {
    EXPECT_EQ(shell("grainpack inspect bed.dump --unit m --json m.json " + flags), 0) << err;
    return json("m.json");
  }
};

TEST_F(Inspect, CountsOnlyWhatLiesBelowTheFillHeight) {
  // Two large grains lie above the lattice.
  write_dump(lattice(4, 0.5) + "1 1 6 1\n3 1 6 1\n", "ff ff ff", 0, 8);
  const double sphere = std::numbers::pi / 6;
  const double cap = std::numbers::pi * 0.25 * 0.25 * (1.5 - 0.25) / 3;
  for (const auto& [height, solids] :
       {std::pair{2.0, 2 * sphere}, {1.5, 1.5 * sphere}, {1.25, sphere + cap}}) {
    const auto found = inspect(fmt::format("--box 4,4,8 --fill-height {}", height));
    EXPECT_NEAR(found["solid_fraction"], solids / height, 1e-12);
    EXPECT_EQ(found["diameters"]["max"], 1);
    EXPECT_EQ(found["mean_coordination"], 6);
    EXPECT_EQ(found["coordination"], 6);
    EXPECT_EQ(found["rattler_fraction"], 0);
    EXPECT_EQ(found["max_overlap"], 0);
  }
  EXPECT_EQ(shell("grainpack inspect bed.dump --unit m --fill-height 0.1"), 2);
  EXPECT_THAT(err, HasSubstr("no grain has its centre below"));
}

TEST_F(Inspect, AFillHeightWithinAJammedBedIsNoLid) {
  ASSERT_EQ(pack("--count 200 --box 6,6,auto --threads 1 -o bed.vtp --json whole.json"), 0);
  ASSERT_EQ(shell("grainpack convert bed.vtp cut.vtp --fill-height 2.5 && grainpack inspect "
                  "cut.vtp --json cut.json"),
            0);
  EXPECT_EQ(json("cut.json")["max_overlap"], 0);
  EXPECT_EQ(json("cut.json")["count"], 200);
  EXPECT_NEAR(json("cut.json")["porosity"], json("whole.json")["porosity"], 0.03);
}

TEST_F(Inspect, GivesTheCoordinationOfABedThatOnlyFrictionHolds) {
  // A ring of four, a tail on one of them, and a grain on its own: 2, 2, 2, 3, 1 and 0 contacts.
  write_dump("2 2 2 0.5\n3 2 2 0.5\n2 3 2 0.5\n3 3 2 0.5\n4 3 2 0.5\n6 6 6 0.5\n", "pp pp pp", 0,
             8);
  const auto found = inspect("");
  EXPECT_DOUBLE_EQ(found["mean_coordination"], 10.0 / 6);
  EXPECT_DOUBLE_EQ(found["mechanical_coordination"], 9.0 / 4);
  EXPECT_THAT(out, HasSubstr("mean coordination 1.667, mechanical 2.25"));
}

TEST_F(Inspect, AModulusGivesTheStressOfTheNormalForces) {
  write_dump(lattice(3, 0.505), "pp pp pp", 0, 3);
  EXPECT_FALSE(inspect("").contains("stress"));
  // Each unit of area bears one contact.
  const double force =
      4.0 / 3 * 1e9 / (2 * (1 - 0.25 * 0.25)) * std::sqrt(0.505 / 2) * std::pow(0.01, 1.5);
  const auto found = inspect("--young 1e9 --poisson 0.25");
  EXPECT_NEAR(found["mean_stress"], force, 1e-9 * force);
  EXPECT_FALSE(found.contains("unbalanced_force_ratio"));
}

TEST_F(Inspect, APaddedBoxDrawsAdviceThatGivesTheBedsPorosity) {
  for (const bool round : {false, true}) {
    write_dump(lattice(9, 0.5, round), round ? "ff ff ff" : "pp pp pp", -2, 11);
    const double count = inspect("")["count"];
    const std::string lead = "just fit into ";
    ASSERT_THAT(err, HasSubstr(lead));
    const std::string advice = err.substr(err.find(lead) + lead.size());
    EXPECT_THAT(advice, testing::StartsWith(round ? "--cylinder 9,9" : "--box 9,9,9"));
    const double volume = 729 * (round ? std::numbers::pi / 4 : 1);
    EXPECT_NEAR(inspect(advice)["solid_fraction"], count * std::numbers::pi / 6 / volume, 1e-9);
    EXPECT_EQ(err, "");
  }
  write_dump(lattice(9, 0.5), "ff ff ff", 0, 9);
  inspect("");
  EXPECT_EQ(err, "");
}

}  // namespace
}  // namespace grainpack::test
