// What `convert` keeps, and what it says of the rest.
#include <numbers>

#include "tests/support/program.hpp"

namespace grainpack::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Convert : public Program {
 protected:
  void SetUp() override {
    scratch.write(
        "mix.data",
        "steel and glass\n\n3 atoms\n3 atom types\n\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n\n"
        "Atoms # sphere\n\n7 3 2 7800 1 1 1\n4 1 1 2500 4 1 1\n9 3 2 7800 7 1 1\n");
  }

  int convert(const std::string& arguments) { return shell("grainpack convert " + arguments); }

  const std::string mix = "mix.data --unit m --periodic none ";
  const std::string mix_rows =
      "id,x,y,z,radius,species,density\n7,1,1,1,1,3,7800\n4,4,1,1,0.5,1,2500\n9,7,1,1,1,3,7800\n";
};

TEST_F(Convert, KeepsIdsTypesAndDensitiesThroughEachFormatThatHoldsThem) {
  for (const std::string name : {"b.data", "b.xyz", "b.csv", "b.vtp", "b.vtu", "b.vtk"}) {
    ASSERT_EQ(convert(mix + name), 0) << err;
    EXPECT_EQ(err, "") << name;
    ASSERT_EQ(convert(name + " back.csv --unit m"), 0) << err;
    EXPECT_EQ(err, "") << name;
    EXPECT_EQ(scratch.read("back.csv"), mix_rows) << name;
  }
}

TEST_F(Convert, WarnsOfAllThatTheTargetCannotHold) {
  ASSERT_EQ(convert(mix + "b.xyzd --young 3e9"), 0);
  for (const char* loss : {"b.xyzd", "ids", "types", "densities", "Young's modulus 3e+09"}) {
    EXPECT_THAT(err, HasSubstr(loss));
  }
  ASSERT_EQ(convert(mix + "b.png"), 0);
  EXPECT_EQ(err, "");
  scratch.write("zero.csv", "id,x,y,z,radius\n0,1,1,1,1\n1,3,1,1,1\n");
  ASSERT_EQ(convert("zero.csv b.data --box 4,4,4 --unit m"), 0);
  EXPECT_THAT(err, HasSubstr("without their ids"));
  ASSERT_EQ(convert(mix + "b.csv --density 1000"), 0);
  EXPECT_THAT(
      err, HasSubstr("--density replaces the densities of mix.data, which run from 2500 to 7800"));
}

TEST_F(Convert, KeepsTheMaterialOfAFreeBed) {
  for (const std::string name : {"b.data", "b.xyz", "b.vtu"}) {
    ASSERT_EQ(pack(small + "--young 6e10 --poisson 0.2 --density 7800 -o " + name), 0);
    ASSERT_EQ(convert(name + " c.lmp --decks -o c.csv"), 0);
    EXPECT_THAT(scratch.read("c.lammps.in"), HasSubstr("young index 60000000000"));
    EXPECT_THAT(scratch.read("c.lammps.in"), HasSubstr("poisson index 0.2"));
    EXPECT_THAT(err,
                HasSubstr("c.csv holds the grains without their density, 7800, their material"));
  }
}

TEST_F(Convert, KeepsAColumnOfOneDensity) {
  const std::string table = "id,x,y,z,radius,density\n1,1,1,1,1,900\n2,4,1,1,1,900\n";
  scratch.write("a.csv", table);
  ASSERT_EQ(convert("a.csv b.csv --unit m"), 0);
  EXPECT_EQ(scratch.read("b.csv"), table);
  EXPECT_EQ(err, "");
}

TEST_F(Convert, NumbersOtherLabelsAndSaysHow) {
  scratch.write(
      "named.csv",
      "x;y;z;d;Material;Density (g/cm3);vx\n1;1;1;0,5;sand;2,65;0\n3;1;1;0,5;clay;1,5;1\n");
  ASSERT_EQ(convert("named.csv - --unit m"), 0);
  EXPECT_EQ(out, "id,x,y,z,radius,species,density\n1,1,1,1,0.25,1,2650\n2,3,1,1,0.25,2,1500\n");
  EXPECT_THAT(err, HasSubstr(R"("sand" becomes 1, "clay" becomes 2)"));
  EXPECT_THAT(err, HasSubstr(R"(left out: "vx")"));

  scratch.write("ids.txt", "#format x_y_z_r_matId\n1 1 1 1 1\n3 1 1 1 0\n");
  ASSERT_EQ(convert("ids.txt - --unit m"), 0);
  EXPECT_EQ(out, "id,x,y,z,radius,species\n1,1,1,1,1,2\n2,3,1,1,1,1\n");
  EXPECT_THAT(err, HasSubstr(R"("0" becomes 1, "1" becomes 2)"));
}

TEST_F(Convert, TellsACommentFromASpreadsheetsError) {
  const auto with_row = [&](const std::string& row) {
    scratch.write("a.csv", "x,y,z,radius,material\n1,1,1,1,gravel\n" + row + "\n7,1,1,1,clay");
    return convert("a.csv b.csv --unit m");
  };
  for (const char* comment : {"# layer 2, 5, 6", "#4,1,1,1,sand", "#note", "####"}) {
    EXPECT_EQ(with_row(comment), 0) << comment << err;
    EXPECT_THAT(out, HasSubstr("Read 2 spheres"));
  }
  for (const std::string error : {"#DIV/0!", "#N/A", "#WERT!", "#NV", "####"}) {
    EXPECT_EQ(with_row(error + ",1,1,1,sand"), 2) << error;
    EXPECT_THAT(err, HasSubstr("line 3: \"" + error));
  }
}

TEST_F(Convert, WarnsOfVelocitiesUnlessTheGrainsRest) {
  for (const std::string speed : {"0", "2"}) {
    scratch.write("moving.data",
                  scratch.read("mix.data") + "\nVelocities\n\n7 0 0 " + speed + " 0 0 0\n");
    ASSERT_EQ(convert("moving.data b.csv --unit m"), 0);
    EXPECT_EQ(err.find("Velocities") != std::string::npos, speed == "2");
  }
}

TEST_F(Convert, NamesEverySectionOfADataFileThatItLeavesOut) {
  std::string text = scratch.read("mix.data");
  text.insert(text.find("Atoms"), "Pair Coeffs # granular\n\n1 hertz 1e8 0.5\n\n");
  scratch.write("a.data", text + "\nwear\n\n7 0.1\n\nVelocities\n\n7 0 0 0 0 0 0\n\n2\n\n7 5\n");
  ASSERT_EQ(convert("a.data - --unit m"), 0) << err;
  EXPECT_EQ(out, mix_rows);
  EXPECT_THAT(err, HasSubstr(R"(left out: "Pair Coeffs", "wear", "2")"));
}

TEST_F(Convert, TakesTheUnitsAndTheTypeLabelsOfADataFile) {
  scratch.write(
      "a.data",
      "LAMMPS data file via write_data, version 22 Jul 2025, timestep = 0, units = cgs\n\n"
      "2 atoms\n3 atom types\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n\n"
      "Atom Type Labels\n\n1 glass\n2 clay\n3 Steel\n\n"
      "Atoms # sphere\n\n1 Steel 2 7.75 1 1 1\n2 glass 1 2.5 4 1 1\n");
  ASSERT_EQ(convert("a.data - --unit mm"), 0) << err;
  EXPECT_EQ(out, "id,x,y,z,radius,species,density\n1,10,10,10,10,3,7750\n2,40,10,10,5,1,2500\n");
  EXPECT_THAT(err, HasSubstr(R"(left out: "Atom Type Labels")"));
}

TEST_F(Convert, NamesTheArraysOfAVtkFilesCells) {
  scratch.write("a.vtk",
                "# vtk DataFile Version 3.0\n\nASCII\nDATASET POLYDATA\nPOINTS 1 float\n1 1 1\n"
                "VERTICES 1 2\n1 0\nCELL_DATA 1\nSCALARS type int\nLOOKUP_TABLE default\n2\n"
                "POINT_DATA 1\nSCALARS radius float\nLOOKUP_TABLE default\n1\n");
  scratch.write("a.vtp", R"(<VTKFile type="PolyData"><PolyData><Piece NumberOfPoints="1">
<Points><DataArray type="Float32" NumberOfComponents="3" format="ascii">1 1 1</DataArray></Points>
<PointData><DataArray type="Float32" Name="radius" format="ascii">1</DataArray></PointData>
<CellData><DataArray type="Int32" Name="type" format="ascii">2</DataArray></CellData>
</Piece></PolyData></VTKFile>)");
  for (const std::string name : {"a.vtk", "a.vtp"}) {
    ASSERT_EQ(convert(name + " b.csv --unit m"), 0) << err;
    EXPECT_THAT(err, HasSubstr("left out: \"type (of the cells)\""));
  }
}

TEST_F(Convert, SaysWhenBondsDoNotGoWithRenumberedGrains) {
  for (const int first : {0, 1}) {
    scratch.write("a.csv", fmt::format("id,x,y,z,radius\n{},1,1,1,1\n2,3,1,1,1\n", first));
    ASSERT_EQ(convert("a.csv b.data --box 4,4,4 --unit m --bonds bonds.csv"), 0);
    EXPECT_EQ(err.find("--bonds lists the ids of a.csv") != std::string::npos, first == 0);
  }
}

TEST_F(Convert, WarnsOfADeckThatMayThrowTheGrainsApart) {
  const auto warnings = [&](const std::string& input) {
    EXPECT_EQ(convert(input + " -o c.lmp --decks"), 0) << err;
    return err;
  };
  ASSERT_EQ(pack("--count 60 --porosity 0.45 --unit mm -o free.vtp"), 0) << err;
  EXPECT_EQ(warnings("free.vtp c.vtp"), "");
  EXPECT_THAT(warnings("free.vtp c.vtp --periodic none"), HasSubstr("each other or a wall"));

  scratch.write("soft.csv", "x,y,z,radius\n1,1,1,1\n2.98,1,1,1\n");
  EXPECT_THAT(warnings("soft.csv c.vtp --unit m --box 4,2,2"), HasSubstr("give --young"));
  EXPECT_EQ(warnings("soft.csv c.vtp --unit m --box 4,2,2 --young 5e6"), "");

  ASSERT_EQ(pack("--count 60 --state stressed --stress 1e4 --box 4,4,auto --periodic xy --unit mm "
                 "-o loaded.vtp"),
            0)
      << err;
  EXPECT_EQ(warnings("loaded.vtp c.vtp"), "");
  const std::string deck = scratch.read("c.lammps.in");
  // A fill height within the bed only bounds what is measured.
  EXPECT_EQ(warnings("loaded.vtp c.vtp --fill-height 2"), "");
  EXPECT_EQ(scratch.read("c.lammps.in"), deck);
  EXPECT_THAT(warnings("loaded.vtp c.vtp --young 7e10"), HasSubstr("pack it again"));
  EXPECT_THAT(warnings("loaded.vtp c.vtp --periodic none"), HasSubstr("unbalanced force ratio"));
}

TEST_F(Convert, FindsEachMaterialOfADumpThroughItsRoundedMasses) {
  std::string dump =
      "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n50\nITEM: BOX BOUNDS pp pp pp\n"
      "0 99\n0 9\n0 9\nITEM: ATOMS x y z radius mass\n";
  for (int i = 0; i < 50; ++i) {
    const double radius = 0.3 + i / 97.0;
    const double mass = (i % 2 == 0 ? 2500 : 7800) * 4 * std::numbers::pi / 3 * std::pow(radius, 3);
    dump += fmt::format("{} 1 1 {:g} {:g}\n", 2 * i, radius, mass);
  }
  scratch.write("a.dump", dump);
  ASSERT_EQ(shell("grainpack convert a.dump - --unit m | tail -n +2 | sed 's/.*,//' | sort -u"), 0);
  ASSERT_EQ(std::ranges::count(out, '\n'), 2) << out;
  EXPECT_NEAR(std::stod(out), 2500, 0.03);
  EXPECT_NEAR(std::stod(out.substr(out.find('\n'))), 7800, 0.08);
}

const std::string dump_in_cgs =
    "ITEM: UNITS\ncgs\nITEM: TIMESTEP\n5\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 "
    "4\n0 4\n0 4\n"
    "ITEM: ATOMS id type x y z radius mass\n1 2 1 1 1 1 8.37758\n2 1 7 1 1 0.5 2.0944\n";

TEST_F(Convert, TakesDensitiesFromTheMassesOfADump) {
  scratch.write("a.dump", dump_in_cgs);
  ASSERT_EQ(convert("a.dump -"), 0);
  EXPECT_THAT(out, testing::ContainsRegex("1,1,1,1,1,2,1999\\.99.*\n2,3,1,1,0.5,1,4000\\.0"));
}

TEST_F(Convert, FindsFilesAsLammpsAndLiggghtsNameAndPackThem) {
  scratch.write("a.dump", dump_in_cgs);
  ASSERT_EQ(convert("a.dump -"), 0);
  const std::string dump_rows = out;
  for (const std::string name :
       {"dump.bed", "DUMP500.atom", "bed_500.liggghts", "out.txt", "bed.dump.500"}) {
    scratch.write(name, dump_in_cgs);
    ASSERT_EQ(shell(fmt::format(
                  "gzip -k {0} && grainpack convert {0} - && grainpack convert {0}.gz -", name)),
              0)
        << err;
    EXPECT_EQ(out, dump_rows + dump_rows) << name;
  }
  ASSERT_EQ(shell("cp mix.data data.mix && grainpack convert data.mix - --unit m"), 0) << err;
  EXPECT_EQ(out, mix_rows);
  EXPECT_EQ(shell("gzip <mix.data | head -c 70 >cut.data.gz && grainpack convert cut.data.gz -"),
            2);
  EXPECT_THAT(err, HasSubstr("cut short"));
  EXPECT_EQ(convert(mix + "b.csv.gz"), 2);
  EXPECT_THAT(err, HasSubstr("gzip is only read"));
}

TEST_F(Convert, ReadsAnEncodingOnlyIfItIsNamed) {
  ASSERT_EQ(shell("printf 'x (µm),y (µm),z (µm),r (µm)\\n1000,2000,3000,500\\n' | iconv -f utf-8 "
                  "-t utf-16 >wide.csv"),
            0);
  EXPECT_EQ(convert("wide.csv - --unit mm"), 2);
  EXPECT_THAT(err, HasSubstr("--encoding"));
  ASSERT_EQ(convert("wide.csv - --unit mm --encoding UTF-16"), 0) << err;
  EXPECT_EQ(out, "id,x,y,z,radius\n1,1,2,3,0.5\n");
  for (const std::string wrong : {"utf-8", "cp1252", "klingon"}) {
    EXPECT_EQ(convert("wide.csv - --encoding " + wrong), 2);
    EXPECT_THAT(err, HasSubstr("--encoding"));
  }
}

TEST_F(Convert, NeedsAContainerOnlyForFilesThatHoldOne) {
  scratch.write("two.spheres", "-1 0 5 1\n3 0 5 1\n");
  ASSERT_EQ(convert("two.spheres b.csv --unit m"), 0) << err;
  EXPECT_EQ(scratch.read("b.csv"), "id,x,y,z,radius\n1,-1,0,5,1\n2,3,0,5,1\n");
  EXPECT_THAT(out, Not(HasSubstr("porosity")));
  EXPECT_EQ(convert("two.spheres b.vtp --unit m"), 2);
  const std::string advice = "--box 6,2,2 --origin=-2,-1,4";
  EXPECT_THAT(err, HasSubstr(advice));
  EXPECT_EQ(convert("two.spheres b.vtp --unit m " + advice), 0) << err;
}

TEST_F(Convert, WrapsOnlyByTheContainerThatHolds) {
  scratch.write("a.dump", dump_in_cgs);
  scratch.write("a.spheres", "##PERIODIC:: 4 4 4\n1 1 1 1\n7 1 1 0.5\n");
  scratch.write(
      "a.xyz",
      "2\nLattice=\"4 0 0 0 4 0 0 0 4\" Properties=pos:R:3:radius:R:1\n1 1 1 1\n7 1 1 0.5\n");
  for (const std::string name : {"a.dump", "a.spheres", "a.xyz"}) {
    ASSERT_EQ(convert(name + " -"), 0) << err;
    EXPECT_THAT(out, HasSubstr("\n2,3,1,1,0.5"));
    ASSERT_EQ(convert(name + " - --box 9,9,9"), 0) << err;
    EXPECT_THAT(out, HasSubstr("\n2,7,1,1,0.5"));
    ASSERT_EQ(convert(name + " - --box 5,5,5 --periodic x"), 0) << err;
    EXPECT_THAT(out, HasSubstr("\n2,2,1,1,0.5"));
  }
}

}  // namespace
}  // namespace grainpack::test
