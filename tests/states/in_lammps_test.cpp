// Loads stressed and settled beds in the real LAMMPS, through their files and decks.
#include <sstream>

#include "tests/states/loaded_files.hpp"

namespace grainpack::test {
namespace {

class InLammps : public LoadedFiles {
 protected:
  void SetUp() override {
    if (!succeeds("command -v lmp")) GTEST_SKIP() << "LAMMPS is not installed";
  }

  void hold(const std::string& job, int steps) {
    ASSERT_TRUE(succeeds("grainpack pack -o bed.data --decks --json bed.json " + job))
        << scratch.read("log");
    ASSERT_TRUE(succeeds(fmt::format("lmp -in '{}/examples/at_rest.in' -var volume {} -var hold {}",
                                     GRAINPACK_SOURCE_DIR,
                                     json("bed.json")["container"]["volume"].get<double>(), steps)))
        << scratch.read("log");
  }

  double printed(const std::string& label) const {
    const std::string log = scratch.read("log");
    return std::stod(log.substr(log.rfind("\n" + label + ": ")).substr(label.size() + 3));
  }
};

TEST_F(InLammps, AStressedBedHasItsStressAndStaysPut) {
  for (const char* container : {"", "--box 10mm,10mm,auto"}) {
    hold(fmt::format("--state stressed --stress 1e5 --young 2e8 --poisson 0.2 --count 250 "
                     "--sizes uniform:1mm,2mm {}",
                     container),
         10'000);
    EXPECT_NEAR(printed("mean stress"), 1e5, 2e3) << container;
    EXPECT_LT(printed("most diameters moved"), 0.01) << container;
  }
}

TEST_F(InLammps, TheDeckHasTheLidThatHoldsTheStress) {
  for (const char* container : {"--box 10,10,20", "--sphere 12"}) {
    hold(fmt::format(
             "--state stressed --stress 1e5 --unit mm --sizes uniform:1,2 --fill-height 7 {}",
             container),
         500);
    // Without it, grains fly several diameters. LAMMPS's curved walls are a little stiffer.
    EXPECT_LT(printed("most diameters moved"), 0.1) << container;
  }
}

TEST_F(InLammps, ASettledBedStaysUpAndAFreeOneFalls) {
  const std::string job = "--diameter 5mm --cylinder 35mm,auto --count 250 ";
  constexpr int tenth_of_a_second = 14'300;
  hold(job + "--state settled", tenth_of_a_second);
  const double height = json("bed.json")["container"]["fill_height"];
  EXPECT_LT(printed("most fall of the centre of mass"), 5e-4 * height);
  hold(job + "--solid-fraction 0.5", tenth_of_a_second);
  EXPECT_GT(printed("most fall of the centre of mass"), 5e-3 * height);
}

TEST_F(LoadedFiles, KeepTheirStateMaterialAndForces) {
  ASSERT_TRUE(succeeds(
      "grainpack pack --state stressed --stress 2e4 --young 3e7 --unit mm --box 6,6,6 "
      "--allow-scale -o bed.vtp -o bed.data -o bed.xyz --bonds bonds.csv --json bed.json"));
  EXPECT_THAT(scratch.read("log"), testing::HasSubstr("times those asked for"));
  const nlohmann::json made = json("bed.json");
  for (const char* file : {"bed.vtp", "bed.data", "bed.xyz"}) {
    ASSERT_TRUE(succeeds(fmt::format("grainpack inspect {} --json seen.json", file)));
    EXPECT_NEAR(json("seen.json")["mean_stress"], 2e4, 40) << file;
    EXPECT_EQ(json("seen.json")["material"], made["material"]) << file;
  }

  std::istringstream bonds(scratch.read("bonds.csv"));
  std::string row;
  std::getline(bonds, row);
  EXPECT_THAT(row, testing::EndsWith(",force"));
  ASSERT_TRUE(std::getline(bonds, row));
  const double radius = made["size_scale"].get<double>() / 2e3;
  do {
    const double gap = std::stod(row.substr(row.find(',', row.find(',') + 1) + 1)) / 1e3;
    const double hertz =
        2 * 3e7 / (3 * 0.91) * std::sqrt(radius / 2) * std::pow(std::max(-gap, 0.0), 1.5);
    ASSERT_NEAR(std::stod(row.substr(row.rfind(',') + 1)), hertz, 1e-9 * hertz) << row;
  } while (std::getline(bonds, row));
}

TEST_F(LoadedFiles, SpeedupReportsAFilledBedWithBothSolvers) {
  ASSERT_TRUE(
      succeeds("grainpack speedup --state filled --sizes uniform:1,4 --box 12,12 --backend serial "
               "--repeats 1 --budget 100 --json study.json"))
      << scratch.read("log");
  const nlohmann::json runs = json("study.json")["runs"];
  ASSERT_EQ(runs.size(), 2);
  EXPECT_NE(runs[0]["solver"], runs[1]["solver"]);
}

}  // namespace
}  // namespace grainpack::test
