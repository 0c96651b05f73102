// The files that MFiX and Lethe take their grains from.
#include <fmt/format.h>

#include <random>
#include <sstream>

#include "tests/solvers/format_named.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class InsertionFile : public testing::Test {
 protected:
  ParsedFile read(std::string_view format, std::string_view bytes) {
    std::filesystem::remove(scratch / "sample");
    return format_named(format).read(scratch.write("sample", bytes));
  }

  std::string written(std::string_view format) {
    format_named(format).write(scratch / "bed", report);
    return scratch.read("bed");
  }

  void expect_refused(std::string_view format, const std::string& bytes, int line,
                      const std::string& cause) {
    EXPECT_THAT([&] { read(format, bytes); },
                AllOf(Refuses(fmt::format("sample line {}:", line)), Refuses(cause)));
  }

  static std::string replaced(std::string text, std::string_view old, std::string_view now) {
    EXPECT_THAT(text, HasSubstr(std::string(old)));
    for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + now.size())) {
      text.replace(at, old.size(), now);
    }
    return text;
  }

  /// A version 2.0 file of two grains, whose table has these settings from Phase_ID on.
  static std::string mfix(const std::array<const char*, 7>& table, const std::string& rows) {
    std::string text = "Version 2.0\n";
    for (int line = 2; line <= 18; ++line)
      text += line % 2 == 0 ? "####\n" : "Dimension: any text\n";
    text += "Dimension: 3\nParticles: 2\n--\n--\n--\nCoordinates: T always\n";
    const auto* setting = table.begin();
    for (const char* name :
         {"Phase_ID", "Diameter", "Density", "Velocity", "Temperature", "Species", "User_Scalar"}) {
      text += fmt::format("{}: {}\n", name, *setting++);
    }
    return text + "--\n--\n--\n" + rows;
  }

  /// The words of each line.
  static std::vector<std::vector<std::string>> words_of(const std::string& text) {
    std::vector<std::vector<std::string>> lines;
    std::istringstream in(text);
    for (std::string line; std::getline(in, line);) {
      std::istringstream words(line);
      lines.emplace_back(std::istream_iterator<std::string>(words),
                         std::istream_iterator<std::string>());
    }
    return lines;
  }

  Scratch scratch;
  PackingReport report{.packing = {.container = {.bounds = {3, {0, 0, -20}, {40, 80, 20}}},
                                   .unit = *find_unit("mm"),
                                   .grains = {{{10, 20, -10}, 5}, {{30, 60, 15}, 2.5}},
                                   .ids = {7, 3}}};
  const std::vector<Grain> in_metres{{{0.01, 0.02, -0.01}, 0.005}, {{0.03, 0.06, 0.015}, 0.0025}};
  const std::string graded = mfix({"F 1", "T", "F 1400.", "F 0 0 0", "T (ignored)", "T", "T"},
                                  "1.0E-02\t0.02\t-0.01\t0.01\n0.03\t0.06\t0.015\t5.0E-03\n");
  const std::string headerless =
      "0.01 0.02 -0.01 0.005 1400 0 0 0\n0.03 0.06 0.015 0.0025 1400 0 0 0\n";
  const std::string lethe =
      "p_x; p_y; p_z; v_x; diameters;\n0.01; 0.02; -0.01; 0; 0.01;\n0.03; 0.06; 0.015; 0; 0.005;\n";
};

TEST_F(InsertionFile, MfixFindsEachSettingOnItsLine) {
  auto lines = words_of(written("mfix"));
  ASSERT_EQ(lines.size(), 36);
  for (const auto& words : lines) {
    ASSERT_THAT(words, testing::Not(IsEmpty()));
    EXPECT_EQ(words[0].find_first_of("/,'\"*"), std::string::npos) << "Fortran would act on it";
  }
  EXPECT_TRUE(written("mfix").starts_with("Version 2.0\n"));
  EXPECT_THAT(lines[18], ElementsAre("Dimension:", "3"));
  EXPECT_THAT(lines[19], ElementsAre("Particles:", "2"));
  EXPECT_THAT(lines[23], ElementsAre("Coordinates:", "T"));
  EXPECT_THAT(lines[24], ElementsAre("Phase_ID:", "F", "1"));
  EXPECT_THAT(lines[25], ElementsAre("Diameter:", "T"));
  EXPECT_THAT(lines[26], ElementsAre("Density:", "F", "2650"));
  EXPECT_THAT(lines[27], ElementsAre("Velocity:", "F", "0", "0", "0"));
  EXPECT_THAT(lines[30], ElementsAre("User_Scalar:", "F", "0"));
  EXPECT_THAT(lines[34], ElementsAre("0.01", "0.02", "-0.01", "0.01"));

  report.packing.species = {3, 1};
  report.packing.densities = {7800, 950};
  report.packing.container = {.bounds = {2, {}, {40, 80, 0}}, .up = 1};
  lines = words_of(written("mfix"));
  EXPECT_THAT(lines[18], ElementsAre("Dimension:", "2"));
  EXPECT_THAT(lines[24], ElementsAre("Phase_ID:", "T"));
  EXPECT_THAT(lines[26], ElementsAre("Density:", "T"));
  EXPECT_THAT(lines[27], ElementsAre("Velocity:", "F", "0", "0"));
  EXPECT_THAT(lines[34], ElementsAre("0.01", "0.02", "3", "0.01", "7800"));
  const ParsedFile stored = read("mfix", written("mfix"));
  EXPECT_EQ(stored.grains[1], (Grain{{0.03, 0.06, 0}, 0.0025}));
  EXPECT_EQ(stored.species, report.packing.species);
  EXPECT_EQ(stored.densities, report.packing.densities);

  report.packing.species = {11, 1};
  EXPECT_THAT([&] { written("mfix"); }, Refuses("at most 10 solids phases"));
}

TEST_F(InsertionFile, MfixVersion2HasItsValuesInTheTableOrInTheRows) {
  const ParsedFile plain = read("mfix", graded);
  EXPECT_EQ(plain.grains, in_metres);
  EXPECT_EQ(plain.unit, Unit{});
  EXPECT_EQ(plain.density, 1400);
  EXPECT_THAT(plain.losses, IsEmpty());

  const ParsedFile full =
      read("mfix", mfix({"t", "f 4.0D-3", "T", "T", "T", "F 0.3 0.7", "F 0"},
                        "1 2 3 2.00000E+00 900 0 0 0 0\n4 5 6 1.00000E+00 2500 0 -0.5 0 350\n"));
  EXPECT_THAT(full.grains, ElementsAre(Grain{{1, 2, 3}, 0.002}, Grain{{4, 5, 6}, 0.002}));
  EXPECT_THAT(full.species, ElementsAre(2, 1));
  EXPECT_THAT(full.densities, ElementsAre(900, 2500));
  EXPECT_THAT(full.losses, ElementsAre(HasSubstr(R"("Species", "Velocity", "Temperature")")));
  EXPECT_THAT(read("mfix", replaced(graded, "F 0 0 0", "F 0 -1 0")).losses,
              ElementsAre(HasSubstr("Velocity")));
  EXPECT_THAT(read("mfix", replaced(graded, "F 1\n", "F 4\n")).species, ElementsAre(4, 4));
}

TEST_F(InsertionFile, MfixVersion1HasRadiiAndNoUnit) {
  const ParsedFile stored = read("mfix", headerless);
  EXPECT_EQ(stored.grains, in_metres);
  EXPECT_EQ(stored.unit, std::nullopt);
  EXPECT_EQ(stored.density, 1400);
  EXPECT_THAT(stored.losses, IsEmpty());
  const ParsedFile flat = read("mfix", "1 2 0.5 2650 0 0\n3,6,2.5d-1,900,0,1");
  EXPECT_THAT(flat.grains, ElementsAre(Grain{{1, 2, 0}, 0.5}, Grain{{3, 6, 0}, 0.25}));
  EXPECT_THAT(flat.densities, ElementsAre(2650, 900));
  EXPECT_THAT(flat.losses, ElementsAre(HasSubstr("Velocity")));
}

TEST_F(InsertionFile, MfixFaultsAreNamed) {
  expect_refused("mfix", replaced(graded, "2.0", "3.0"), 1, "only version 2.0");
  expect_refused("mfix", replaced(graded, "2.0\n", "2.0\nmy bed\n"), 19, "expected Dimension");
  expect_refused("mfix", replaced(graded, "1400.", ""), 27, "a number must follow");
  expect_refused("mfix", replaced(graded, "Diameter: T", "Diameter: yes"), 26, "T or F");
  expect_refused("mfix", replaced(graded, "\t0.015", ""), 36, "expected 4 values");
  expect_refused("mfix", replaced(graded, "Particles: 2", "Particles: 3"), 36, "after 2 of its 3");
  expect_refused("mfix", "1 2 3 0.5\n", 1, "x y z radius density u v w");
  expect_refused("mfix", replaced(headerless, ".", ","), 1, "decimal points");
  expect_refused("mfix", replaced(headerless, "1400", "0"), 1, "the density is 0");
  expect_refused("mfix", "id x y z r u v w\n" + headerless, 1, "title or heading");
  expect_refused("mfix", lethe, 1, "write lethe:");
  EXPECT_THAT(read("mfix", replaced(graded, "Particles: 2", "Particles: 1")).warnings,
              ElementsAre(HasSubstr("line 36: the header counts 1")));
  for (std::size_t size = 0; size <= graded.rfind('\t') + 1; ++size) {
    EXPECT_THAT([&] { read("mfix", graded.substr(0, size)); }, Refuses("sample line ")) << size;
  }
  EXPECT_THAT(read("mfix", graded.substr(0, graded.size() - 1)).warnings,
              ElementsAre(HasSubstr("line 36 has no line end")));
}

TEST_F(InsertionFile, LetheGetsMetresAndEveryColumnThatItReads) {
  EXPECT_EQ(written("lethe"),
            "p_x; p_y; p_z; v_x; v_y; v_z; w_x; w_y; w_z; diameters;\n"
            "0.01; 0.02; -0.01; 0; 0; 0; 0; 0; 0; 0.01;\n"
            "0.03; 0.06; 0.015; 0; 0; 0; 0; 0; 0; 0.005;\n");
}

TEST_F(InsertionFile, LetheColumnsGoByTheirNames) {
  for (const std::string& text :
       {lethe, lethe.substr(0, lethe.size() - 1), "my bed\n\n" + lethe + ";;;;\n",
        replaced(lethe, ";", "\t"), replaced(lethe, ";", ","), replaced(lethe, "p_y", "\"P_Y\""),
        "# " + replaced(lethe, "diameters;", "diameters; T;"),
        std::string(";diameters;p_z;p_y;p_x\n;0.01;-0.01;0.02;0.01\n;5e-3;0.015;0.06;0.03\n")}) {
    const ParsedFile stored = read("lethe", text);
    EXPECT_EQ(stored.grains, in_metres) << text;
    EXPECT_EQ(stored.unit, Unit{});
    EXPECT_THAT(stored.warnings, IsEmpty());
    EXPECT_THAT(stored.losses, IsEmpty());
  }
  EXPECT_THAT(read("lethe", "p_x; p_y; w_z; T; diameters\n1; 2; 0; 300; 1\n").losses,
              ElementsAre(testing::EndsWith("left out: \"T\"")));
}

TEST_F(InsertionFile, LetheFaultsAreNamed) {
  expect_refused("lethe", replaced(lethe, "diameters", "radius"), 1,
                 "no column is named diameters");
  expect_refused("lethe", replaced(lethe, "v_x", "p_z"), 1, "two columns are named p_z");
  expect_refused("lethe", replaced(lethe, " 0.06;", ""), 3, "expected 5 values");
  expect_refused("lethe", replaced(lethe, " 0.06;", ";"), 3, "value 2 is empty");
  expect_refused("lethe", replaced(lethe, ".", ","), 2, "decimal points");
  EXPECT_THAT(read("lethe", replaced(lethe, "0.005;\n", "0.005")).warnings,
              ElementsAre(HasSubstr("line 3 has no line end")));
  expect_refused("lethe", replaced(lethe, "\n0.03", "\n#N/A"), 3, "#N/A is not a number");
  expect_refused("lethe", headerless, 1, "no line has named the columns");
  expect_refused("lethe", "p_x; p_y; diameters\n", 1, "no grains");
}

TEST_F(InsertionFile, ADamagedFileIsRefusedOrGivesWholeGrains) {
  std::mt19937 random(11);
  constexpr std::string_view letters = " \n;,#\".-09deFT";
  for (const auto& [format, whole] :
       {std::pair{"mfix", graded}, {"mfix", headerless}, {"lethe", lethe}}) {
    int refused = 0;
    for (int trial = 0; trial < 300; ++trial) {
      std::string text = whole;
      for (int i = 0; i < 2; ++i) text[random() % text.size()] = letters[random() % letters.size()];
      try {
        const ParsedFile stored = read(format, text);
        ASSERT_THAT(stored.grains,
                    AllOf(testing::SizeIs(stored.ids.size()), testing::Not(IsEmpty()),
                          testing::Each(testing::Field(&Grain::radius, testing::Gt(0)))))
            << text;
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), HasSubstr("sample line "));
        ++refused;
      }
    }
    EXPECT_THAT(refused, AllOf(testing::Gt(50), testing::Lt(300))) << format;
  }
}

TEST_F(InsertionFile, WindowsTextAndBlankLinesChangeNothing) {
  for (const auto& [format, text] :
       {std::pair{"mfix", graded}, {"mfix", headerless}, {"lethe", lethe}}) {
    EXPECT_EQ(read(format, "\xEF\xBB\xBF" + replaced(text, "\n", " \r\n\r\n")).grains, in_metres);
  }
}

}  // namespace
}  // namespace grainpack::test
