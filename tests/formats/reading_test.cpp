#include "dem/mesh/cavity.hpp"
#include "tests/formats/documents.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

using testing::HasSubstr;

Container mesh_container() {
  const auto cavity = std::make_shared<const Cavity>(find_cavity(cylinder(2.1, 0, 5.3, 12), {}));
  return {.kind = find_container_kind("mesh"), .bounds = cavity->bounds, .cavity = cavity};
}

std::vector<Container> containers() {
  return {{.bounds = {3, {-0.1, 0, 1}, {1.0 / 3, 0.7, 1.9}, {true, false, true}}},
          {.bounds = {2, {}, {7e-6, 9e-6, 0}, {true, false, false}}, .up = 1},
          {find_container_kind("cylinder"), {3, {-1, -1, 0}, {1, 1, 3.3}}, 0, 1.7},
          {find_container_kind("sphere"), {3, {-1e5, -1e5, -1e5}, {1e5, 1e5, 1e5}}},
          mesh_container()};
}

TEST(RoundTrip, VtkFilesKeepEverything) {
  const Scratch scratch;
  unsigned seed = 0;
  for (const Container& container : containers()) {
    for (const char* name : {"bed.vtp", "bed.vtu", "bed.vtk"}) {
      SCOPED_TRACE(testing::Message() << name << ", seed " << ++seed);
      PackingReport written = random_document(container, seed);
      written.material = {1.0 / 3, 7e9, 0.21, 1.62};
      written.recipe = {"1.2.3", {{"sieve", "<a & \"\u00b5\">.csv"}, {"seed", "7"}}};
      written.statistics.contact_gap = 0.02;
      save(scratch / name, written);

      const PackingReport read = load_file(scratch / name);
      EXPECT_EQ(read.packing.grains, written.packing.grains);
      EXPECT_EQ(read.packing.ids, written.packing.ids);
      EXPECT_EQ(read.packing.unit, written.packing.unit);
      EXPECT_EQ(read.recipe, written.recipe);
      EXPECT_EQ(read.material.density, 1.0 / 3);
      EXPECT_EQ(read.material.gravity, 1.62);
      EXPECT_EQ(read.statistics.contact_gap, 0.02);
      const Container& own = read.packing.container;
      EXPECT_EQ(std::tie(own.kind, own.bounds, own.up, own.fill_height),
                std::tie(container.kind, container.bounds, container.up, container.fill_height));
      EXPECT_EQ(own.volume(), container.volume());
      if (container.cavity) {
        EXPECT_THAT(own.cavity->walls, testing::UnorderedElementsAreArray(container.cavity->walls));
      }
    }
  }
}

TEST(RoundTrip, AVtpFileOfManyBlocksIsPlainXml) {
  const Scratch scratch;
  PackingReport written{.packing = {.container = walled_cube(1)}};
  for (int i = 1; i <= 100'001; ++i) {
    written.packing.grains.push_back({{1.0 / i, 0.5, 0.5}, 1e-3});
    written.packing.ids.push_back(i);
  }
  save(scratch / "bed.vtp", written);
  EXPECT_TRUE(read_vtp(scratch / "bed.vtp").grains == written.packing.grains);
  const std::string bytes = scratch.read("bed.vtp");
  EXPECT_EQ(bytes.find("<AppendedData"), std::string::npos);
  EXPECT_THAT([&] { read_vtp(scratch.write("bed.vtp", bytes.substr(0, bytes.size() / 2))); },
              testing::AllOf(Refuses("bed.vtp line "), Refuses("cut off")));
}

TEST(RoundTrip, CsvKeepsEveryDigit) {
  const Scratch scratch;
  unsigned seed = 0;
  for (const Container& container : containers()) {
    const PackingReport written = random_document(container, ++seed);
    save(scratch / "bed.csv", written);
    const ParsedFile read = read_csv(scratch / "bed.csv");
    EXPECT_EQ(read.grains, written.packing.grains);
    EXPECT_EQ(read.ids, written.packing.ids);
  }
}

TEST(VtkFiles, NeverGiveAPartOfThePacking) {
  const Scratch scratch;
  const PackingReport written = random_document(walled_cube(5), 1, 3);
  for (const std::string name : {"bed.vtp", "bed.vtu", "bed.vtk"}) {
    save(scratch / name, written);
    const std::string bytes = scratch.read(name);
    for (std::size_t length = 0; length < bytes.size(); ++length) {
      // Overwriting would wait for the disk each time.
      std::filesystem::remove(scratch / name);
      try {
        const PackingReport read = load_file(scratch.write(name, bytes.substr(0, length)));
        ASSERT_EQ(read.packing.grains, written.packing.grains) << name << " cut at " << length;
        ASSERT_EQ(read.packing.ids, written.packing.ids) << name << " cut at " << length;
      } catch (const InputError& error) {
        ASSERT_THAT(error.what(), HasSubstr(name));
      }
    }
  }
}

TEST(VtkFiles, RefuseWhatIsForeignOrNewer) {
  const Scratch scratch;
  EXPECT_THAT([&] { read_vtp(scratch.write("a.vtp", "x,y,z\n")); }, Refuses("a.vtp line 1"));
  EXPECT_THAT([&] { read_legacy_vtk(scratch.write("a.vtk", "x\n")); }, Refuses("a.vtk line 1"));
  save(scratch / "bed.vtk", random_document(walled_cube(5), 1));
  std::string bytes = scratch.read("bed.vtk");
  bytes.replace(bytes.find("\"format\":1"), 10, "\"format\":5");
  EXPECT_THAT([&] { read_legacy_vtk(scratch.write("bed.vtk", bytes)); },
              Refuses("bed.vtk: it has format 5"));
  EXPECT_THAT([&] { read_vtp(scratch.write("a.vtp", "<VTKFile type='ImageData'></VTKFile>")); },
              Refuses("of the type \"ImageData\""));
}

TEST(VtkFiles, ComeFromOtherProgramsToo) {
  const Scratch scratch;
  const std::string points =
      "# vtk DataFile Version 2.0\nany\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 2 float\n"
      "1 2 3 4 5 6\nPOINT_DATA 2\nSCALARS mass float\nLOOKUP_TABLE default\n7 8\n";
  const ParsedFile stored = read_legacy_vtk(
      scratch.write("a.vtk", points + "SCALARS Diameter float\nLOOKUP_TABLE default\n1 3\n"));
  EXPECT_EQ(stored.grains, (std::vector<Grain>{{{1, 2, 3}, 0.5}, {{4, 5, 6}, 1.5}}));
  EXPECT_EQ(stored.ids, (std::vector<std::uint64_t>{1, 2}));
  EXPECT_FALSE(stored.container || stored.unit);
  EXPECT_THAT([&] { read_legacy_vtk(scratch.write("a.vtk", points)); }, Refuses("no array radius"));
}

TEST(CsvFiles, ReadAsPeopleSaveThem) {
  const Scratch scratch;
  const std::vector<Grain> expected{{{1.5, 2, -3}, 0.25}, {{4, 5.125, 6}, 0.5}};
  for (const char* text : {
           "\xEF\xBB\xBFID,X,Y,Z,Radius\r\n1,1.5,2,-3,0.25\r\n2,4,5.125,6,0.5\r\n",
           "Bed 7;;;\n\nx;y;z;diameter\n1,5;2;-3;0,5\n;;;\n4;5,125;6;1\n\n",
           "d\tz\tnote\ty\tx\n0.5\t-3\ta b\t2\t1.5\n1\t6\t\t5.125\t4\n",
           "# x y z r\n 1.5   2     -3 2.5E-1\n 4     5.125  6 0.5\n",
           "\"radius\",\"Points:0\",\"Points:1\",\"Points:2\"\n0.25,1.5,2,-3\n0.5,4,5.125,6\n",
           "pos_x_mm,Y (mm),z [mm],Diameter (um)\n1.5,2,-3,500\n4,5.125,6,1000",
       }) {
    EXPECT_EQ(read_csv(scratch.write("bed.csv", text)).grains, expected) << text;
  }
  const ParsedFile last = read_csv(scratch / "bed.csv");
  EXPECT_EQ(last.unit, find_unit("mm"));
  EXPECT_THAT(last.warnings, testing::ElementsAre(HasSubstr("line 3 has no line end")));
}

TEST(CsvFiles, AreRefusedWithLineAndCause) {
  const Scratch scratch;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "line 1: no header"},
      {"1,2,3,4\n", "line 1: no header"},
      {"x,y,z\n1,2,3\n", "line 1: the header names no column radius"},
      {"x,y,X,r\n1,2,3,4\n", "line 1: two columns"},
      {"x,y,z,r\n", "line 1: no grains"},
      {"x,y,z,r (mm)\n1,2,3,4\n", "line 1: some lengths have a unit"},
      {"x,y,z,r\n1,2,3,4\n1,2", "line 3: the row has only 2 of 4"},
      {"x,y,z,r\n1,2,3,0.125\n1,2,3,0.1", "line 3: the file seems cut off"},
      {"x,y,z,r\n1,2,3,4\n1,nan,3,4\n", "line 3: \"nan\" in column 2"},
      {"x,y,z,r\n1,2,3,0,5\n", "line 2: 5 values stand under 4"},
      {"x;y;z;r\n1;2;3;1,250\n", "line 2: the mark in \"1,250\""},
      {"x,y,z,r\n1,2,3,0\n", "line 2: the size of a grain"},
      {"id,x,y,z,r\n1.5,1,2,3,4\n", "line 2: the id"}};
  for (const auto& known : cases) {
    EXPECT_THAT([&] { read_csv(scratch.write("bed.csv", known.first)); },
                Refuses("bed.csv " + known.second));
  }
}

TEST(Loading, GuessesNeitherContainerNorUnitSilently) {
  const Scratch scratch;
  const auto csv = scratch.write("bed.csv", "x,y,z,radius\n1,1,1,0.5\n-1,2,3,0.5\n");
  EXPECT_THAT([&] { load_file(csv); }, Refuses("holds no container"));
  EXPECT_THAT([&] { load_file(csv, {{"box", "4,4,4"}}); }, Refuses("grain 2, at -1,2,3, lies out"));
  EXPECT_THAT([&] { load_file(csv, {{"cylinder", "4,4"}}); }, Refuses("grain 2"));
  EXPECT_THAT([&] { load_file(csv, {{"box", "4,4,auto"}}); }, Refuses("no auto"));
  EXPECT_THAT([&] { load_file(csv, {{"box", "4mm,4mm,4mm"}}); }, Refuses("check the units"));
  EXPECT_THAT([&] { load_file(csv, {{"box", "4,4"}}); }, Refuses("differ in z"));

  std::string warnings;
  const PackingReport wrapped = load_file(csv, {{"box", "4,4,4"}, {"periodic", "x"}}, &warnings);
  EXPECT_EQ(wrapped.packing.grains[1].position, (Vec3{3, 2, 3}));
  EXPECT_THAT(warnings, HasSubstr("names no unit"));

  warnings.clear();
  const PackingReport moved =
      load_file(csv, {{"box", "4,4,0.4cm"}, {"origin", "-2,0,0"}, {"unit", "mm"}}, &warnings);
  EXPECT_EQ(moved.packing.container.bounds, (Domain{3, {-2, 0, 0}, {2, 4, 4}}));
  EXPECT_EQ(moved.packing.grains[1].position, (Vec3{-1, 2, 3}));
  EXPECT_EQ(warnings, "");

  const auto flat = scratch.write("flat.csv", "id,x,y,r\n1,1,1,0.5\n2,2,2,0.5\n");
  EXPECT_THAT([&] { load_file(flat, {{"sphere", "9"}}); }, Refuses("--dim 2"));
  const auto twice = scratch.write("twice.csv", "id,x,y,r\n5,1,1,0.5\n5,2,2,0.5\n");
  EXPECT_THAT([&] { load_file(twice, {{"box", "4,4"}}); }, Refuses("two grains have the id 5"));
}

TEST(Loading, AsksWhichAxesOfABareBoxArePeriodic) {
  const auto read = [](const InputFile&) {
    return ParsedFile{.grains = {{{0, 0, 0}, 0.5}},
                      .ids = {1},
                      .container = Container{.bounds = {3, {-1, -2, -0.5}, {1, 2, 0.5}}},
                      .density = 900};
  };
  const Format format{.read = read};
  const auto load_with = [&](const Flags& flags) {
    return load({&format, "bed"}, settings_of(flags), [](const std::string&) {});
  };
  EXPECT_THAT([&] { load_with({}); }, Refuses("pass --periodic"));
  const PackingReport discs = load_with({{"periodic", "x"}, {"dim", "2"}, {"fill-height", "3"}});
  EXPECT_EQ(discs.packing.container.bounds, (Domain{2, {-1, -2, 0}, {1, 2, 0}, {true}}));
  EXPECT_EQ(discs.packing.container.volume(), 6);
  EXPECT_EQ(discs.material.density, 900);
  EXPECT_EQ(load_with({{"periodic", "none"}, {"density", "5"}}).material.density, 5);
  EXPECT_THAT([&] { load_with({{"periodic", "x"}, {"poisson", "0.6"}}); }, Refuses("--poisson"));
}

TEST(Loading, ConvertsAStoredUnit) {
  const Scratch scratch;
  for (const Container& container : {containers()[2], mesh_container()}) {
    const PackingReport written = random_document(container, 4);
    save(scratch / "bed.vtp", written);
    const PackingReport read = measured(load_file(scratch / "bed.vtp", {{"unit", "um"}}).packing);
    EXPECT_EQ(read.packing.grains[0].radius, 1000 * written.packing.grains[0].radius);
    EXPECT_NEAR(read.statistics.solid_fraction, written.statistics.solid_fraction, 1e-14);
    EXPECT_EQ(read.statistics.contacts, written.statistics.contacts);
  }
}

TEST(Formats, AreFoundByPrefixOrExtension) {
  EXPECT_EQ(find_format("BED.VTU", Access::read).format->name, "vtu");
  EXPECT_EQ(find_format("csv:a:b.vtp", Access::read).path, "a:b.vtp");
  EXPECT_THAT([] { find_format("bed.png", Access::read); }, Refuses("only written"));
  EXPECT_THAT([] { find_format("bed.unknown", Access::write); }, Refuses("FORMAT:FILE"));
}

}  // namespace
}  // namespace grainpack::test
