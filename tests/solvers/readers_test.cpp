// Files as other programs and people save them.
#include "tests/solvers/format_named.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {
namespace {

using testing::ElementsAre;

const std::string data = R"(two grains

2 atoms
1 atom types
0 4 xlo xhi
0 8 ylo yhi
-2 2 zlo zhi

Atoms # sphere

7 1 1 2500 1 2 -1
3 1 0.5 2500 3 6 1.5
)";

const std::string dump = R"(ITEM: TIMESTEP
0
ITEM: NUMBER OF ATOMS
2
ITEM: BOX BOUNDS pp pp ff
0 4
0 8
-2 2
ITEM: ATOMS id x y z radius
7 1 2 -1 0.5
3 3 6 1.5 0.25
)";

const std::string xyz = R"(2
Lattice="4 0 0 0 8 0 0 0 4" Origin="0 0 -2" pbc="T T F" Properties=id:I:1:pos:R:3:radius:R:1
7 1 2 -1 0.5
3 3 6 1.5 0.25
)";

const std::string yade = "1 2 -1 0.5\n3 6 1.5 0.25\n";

const std::vector<Grain> two_grains{{{1, 2, -1}, 0.5}, {{3, 6, 1.5}, 0.25}};
constexpr Domain closed_box{3, {0, 0, -2}, {4, 8, 2}};
constexpr Domain slab{3, {0, 0, -2}, {4, 8, 2}, {true, true, false}};

std::string with(std::string text, std::string_view old, std::string_view now) {
  EXPECT_NE(text.find(old), std::string::npos) << old;
  for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + now.size())) {
    text.replace(at, old.size(), now);
  }
  return text;
}

std::string dump_with(const std::string& columns_and_rows) {
  return dump.substr(0, dump.find("id x")) + columns_and_rows;
}

class Reader : public testing::Test {
 protected:
  ParsedFile read(std::string_view format, std::string_view bytes) {
    // Overwriting would wait for the disk each time.
    std::filesystem::remove(scratch / "sample");
    return format_named(format).read(scratch.write("sample", bytes));
  }

  void expect_refused(std::string_view format, std::string_view bytes, int line,
                      const std::string& cause) {
    EXPECT_THAT(
        [&] { read(format, bytes); },
        testing::AllOf(Refuses("sample line " + std::to_string(line) + ":"), Refuses(cause)));
  }

  Scratch scratch;
  const std::vector<std::pair<std::string, std::string>> samples{
      {"data", data}, {"dump", dump}, {"xyz", xyz}, {"yade", yade}};
};

TEST_F(Reader, TakesWindowsTextTabsAndBlankLinesAtTheEnd) {
  for (const auto& [format, text] : samples) {
    EXPECT_EQ(read(format, text).grains, two_grains) << format;
    EXPECT_EQ(read(format, "\xEF\xBB\xBF" + with(text, "\n", " \r\n") + "\r\n").grains, two_grains);
    EXPECT_EQ(read(format, with(text, " 6 ", "\t +6.0E0\t")).grains, two_grains) << format;
    expect_refused(format, with(text, "\n", "\r"), 1, "CR alone");
  }
}

TEST_F(Reader, RefusesAFileCutAtAnyByte) {
  for (const auto& [format, text] : samples) {
    for (std::size_t size = 0; size < text.size(); ++size) {
      // YADE text has no count, so a cut between two rows leaves a valid file.
      if (format == "yade" && size > 0 && text[size - 1] == '\n') continue;
      const auto cut = [&, name = format, part = text.substr(0, size)] { read(name, part); };
      EXPECT_THAT(cut, Refuses("sample line ")) << format << " cut at " << size;
    }
  }
}

TEST_F(Reader, RefusesEveryOtherFormat) {
  for (const auto& reader : samples) {
    for (const auto& other : samples) {
      if (reader == other) continue;
      if (other.first == "dump" && reader.first != "xyz") {
        // Dumps are often named like these.
        EXPECT_EQ(read(reader.first, dump).grains, read("dump", dump).grains);
        continue;
      }
      EXPECT_THAT([&] { read(reader.first, other.second); }, Refuses("sample line "));
    }
    EXPECT_THAT([&] { read("xyzd", reader.second); }, Refuses("sample grain "));
    EXPECT_THAT([&] { read(reader.first, "id,x,y,z,radius\n1,0,0,0,1\n"); },
                Refuses("sample line "));
  }
}

TEST_F(Reader, NamesTheLineOfABadValue) {
  expect_refused("data", with(data, " 6 ", " nan "), 12, "\"nan\" is not a finite number");
  expect_refused("data", with(data, "3 1 0.5", "3 1 0"), 12, "the diameter is 0");
  expect_refused("dump", with(dump, "3 3 6", "7 3 6"), 11, "id 7 is already on line 10");
  expect_refused("xyz", with(xyz, "3 3 6", "-3 3 6"), 4, "not a whole number");
  expect_refused("yade", with(yade, "1.5", "1,5"), 2, "\"1,5\"");
}

TEST_F(Reader, DataGivesIdsDensityAndABoxOfUnknownPeriodicity) {
  const ParsedFile stored = read("data", data);
  EXPECT_THAT(stored.ids, ElementsAre(7, 3));
  EXPECT_EQ(stored.container.value().bounds, closed_box);
  EXPECT_FALSE(stored.periodic_known);
  EXPECT_EQ(stored.density, 2500);
  EXPECT_EQ(stored.unit, std::nullopt);
  EXPECT_EQ(read("data", with(data, "0.5 2500", "0.5 7800")).density, std::nullopt);
}

TEST_F(Reader, DataMayHaveFlagsCommentsAndOtherSections) {
  for (const std::string& text :
       {with(with(data, "2 -1\n", "2 -1 0 -1 2 # first\n"), "1.5\n", "1.5 0 0 0\n"),
        with(data, "Atoms", "Masses\n\n1 1\n\nAtoms") + "\nVelocities\n\n7 0 0 0 0 0 0\n",
        with(data, "zhi\n", "zhi\n0 0 0 xy xz yz\n"), with(data, " # sphere", ""),
        with(data, "two grains\n\n", ""),
        with(with(with(data, "sphere", "bpm/sphere"), "7 1", "7 9 1"), "3 1", "3 9 1")}) {
    EXPECT_EQ(read("data", text).grains, two_grains) << text;
  }
}

TEST_F(Reader, DataOfAnotherKindIsRefusedByName) {
  expect_refused("data", with(data, "zhi\n", "zhi\n0.5 0 0 xy xz yz\n"), 8, "triclinic");
  expect_refused("data", with(data, "sphere", "full"), 9, "the atom style is \"full\"");
  expect_refused("data", with(data, "Atoms # sphere", "Masses\n\n1 1\n\nAtoms"), 13, "Masses");
  expect_refused("data", with(data, "2 atoms", "1 atoms"), 12, "more than the 1 rows");
  expect_refused("data", with(data, "2 atoms", "3 atoms") + "Velocities\n", 13, "after 2 of 3");
}

TEST_F(Reader, GrainsInThePlaneMakeA2dBox) {
  const Domain plane{2, {}, {4, 8, 0}};
  const std::string flat = with(with(data, " -1\n", " 0\n"), " 1.5\n", " 0\n");
  EXPECT_EQ(read("data", flat).container.value().bounds, plane);
  EXPECT_EQ(read("data", with(flat, "-2 2 zlo zhi\n", "")).container.value().up, 1);
  const ParsedFile stored = read("dump", dump_with("x y radius\n1 2 0.5\n3 6 0.25\n"));
  EXPECT_EQ(stored.container.value().bounds, (Domain{2, {}, {4, 8, 0}, {true, true, false}}));
}

TEST_F(Reader, DumpGivesItsLastFrameAndItsUnit) {
  const std::string first = "ITEM: UNITS\ncgs\nITEM: TIME\n0\n" + with(dump, "0.25", "0.75");
  const ParsedFile stored = read("dump", first + "ITEM: TIME\n0.1\n" + dump);
  EXPECT_EQ(stored.grains, two_grains);
  EXPECT_THAT(stored.ids, ElementsAre(7, 3));
  EXPECT_EQ(stored.container.value().bounds, slab);
  EXPECT_TRUE(stored.periodic_known);
  EXPECT_EQ(stored.unit.value().name, "cm");
  expect_refused("dump", dump + dump.substr(0, dump.find("3 3 6")), 21, "after 1 of its 2 grains");
  expect_refused("dump", dump + "ITEM: TIM", 12, "cut short");
}

TEST_F(Reader, DumpColumnsComeInAnyOrderAndKind) {
  for (const char* rows : {"diameter z element y x\n1 -1 Si 2 1\n0.5 1.5 Si 6 3\n",
                           "xs ys zs radius\n0.25 0.25 0.25 0.5\n0.75 0.75 0.875 0.25\n",
                           "xu yu zu radius\n9 -6 -1 0.5\n-1 6 1.5 0.25\n",
                           "xsu ysu zsu radius\n1.25 0.25 0.25 0.5\n0.75 -0.25 0.875 0.25\n",
                           "x y z ix iy iz radius\n1 2 -1 3 0 0 0.5\n3 6 1.5 0 -1 0 0.25\n"}) {
    ParsedFile stored = read("dump", dump_with(rows));
    // Centres are wrapped later, once the container is settled.
    for (Grain& grain : stored.grains)
      grain.position = stored.container->bounds.wrap(grain.position);
    EXPECT_EQ(stored.grains, two_grains) << rows;
    EXPECT_THAT(stored.ids, ElementsAre(1, 2));
  }
  expect_refused("dump", dump_with("id type xs ys zs\n"), 9, "no column is radius or diameter");
}

TEST_F(Reader, DumpBoundsOfEveryKind) {
  EXPECT_FALSE(read("dump", with(dump, " pp pp ff", "")).periodic_known);
  const ParsedFile wrapped = read("dump", with(with(dump, "ff", "fs"), "-2 2", "-2 1.5"));
  EXPECT_EQ(wrapped.container.value().bounds.high.z, 1.75);
  const std::string tilted =
      with(dump, "pp pp ff\n0 4\n0 8\n-2 2", "xy xz yz pp pp ff\n0 4 0\n0 8 0\n-2 2 0");
  EXPECT_EQ(read("dump", tilted).container.value().bounds, slab);
  expect_refused("dump", with(tilted, "0 8 0", "0 8 1"), 7, "triclinic");
}

TEST_F(Reader, ABoxMayBeGivenByItsEdges) {
  const std::string edged_data = with(data, "0 4 xlo xhi\n0 8 ylo yhi\n-2 2 zlo zhi",
                                      "4 0 0 avec\n0 8 0 bvec\n0 0 4 cvec\n0 0 -2 abc origin");
  EXPECT_EQ(read("data", edged_data).container.value().bounds, closed_box);
  expect_refused("data", with(edged_data, "0 8 0", "1 8 0"), 6, "triclinic");
  const std::string edged_dump =
      with(dump, "pp pp ff\n0 4\n0 8\n-2 2", "abc origin pp pp ff\n4 0 0 0\n0 8 0 0\n0 0 4 -2");
  EXPECT_EQ(read("dump", edged_dump).container.value().bounds, slab);
  expect_refused("dump", with(edged_dump, "0 0 4", "0 1 4"), 8, "triclinic");
}

TEST_F(Reader, XyzGivesItsLastFrameInAnyLayout) {
  EXPECT_EQ(read("xyz", xyz).container.value().bounds, slab);
  const ParsedFile stored = read("xyz", with(xyz, "0.25", "0.75") + R"(2
note="a=b #1" flag properties=species:S:1:Diameter:R:1:pos:R:3 lattice = [[4,0,0], [0,8,0], [0,0,4]]
Si 1 1 2 3
Si 0.5 3 6 1.5
)");
  EXPECT_THAT(stored.grains, ElementsAre(Grain{{1, 2, 3}, 0.5}, two_grains[1]));
  EXPECT_EQ(stored.container.value().bounds, (Domain{3, {}, {4, 8, 4}, {true, true, true}}));
  EXPECT_FALSE(read("xyz", with(xyz, "Lattice", "Other")).container);
}

TEST_F(Reader, XyzOfAnotherKindIsRefusedByName) {
  expect_refused("xyz", "1\nwater\nO 0 0 0\n", 2, "plain XYZ gives no sizes");
  expect_refused("xyz", with(xyz, "radius", "charge"), 2, "no radius");
  expect_refused("xyz", with(xyz, "4 0 0 0 8", "4 0 0 1 8"), 2, "triclinic");
  expect_refused("xyz", with(xyz, "T T F", "T T"), 2, "three of T and F");
}

TEST_F(Reader, YadeTextInItsSeveralFormats) {
  EXPECT_FALSE(read("yade", "# by hand\n\n" + yade).container);
  const ParsedFile periodic = read("yade", "##PERIODIC:: 4 8 4\n" + with(yade, "\n", " -1\n"));
  EXPECT_EQ(periodic.grains, two_grains);
  EXPECT_EQ(periodic.container.value().bounds, (Domain{3, {}, {4, 8, 4}, {true, true, true}}));
  EXPECT_EQ(read("yade", "#format x_y_z_r_matId\n" + with(yade, "\n", " 0\n")).grains, two_grains);
  const ParsedFile numbered =
      read("yade", "#format id_x_y_z_r_matId\n0 1 2 -1 0.5 0\n5 3 6 1.5 0.25 0\n");
  EXPECT_EQ(numbered.grains, two_grains);
  EXPECT_THAT(numbered.ids, ElementsAre(0, 5));
  expect_refused("yade", "1 1 2 3 0.5\n", 1, "the fifth value");
  expect_refused("yade", "##PERIODIC:: 4 8\n" + yade, 1, "three positive lengths");
}

TEST_F(Reader, XyzdIsLittleEndianDoubles) {
  const std::string zeros(6, '\0');
  const std::string bytes =
      zeros + "\xF0\x3F" + zeros + "\x08\x40" + zeros + "\xF0\xBF" + zeros + "\xE0\x3F";
  EXPECT_THAT(read("xyzd", bytes).grains, ElementsAre(Grain{{1, 3, -1}, 0.25}));
  EXPECT_THAT([&] { read("xyzd", bytes + zeros); },
              Refuses("sample grain 2: the file ends after 6"));
  EXPECT_THAT([&] { read("xyzd", std::string(bytes.rbegin(), bytes.rend())); },
              Refuses("little-endian"));
}

}  // namespace
}  // namespace grainpack::test
