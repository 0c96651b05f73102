#include "tests/fuzz/seeds.hpp"

#include <fmt/format.h>

#include <sstream>

#include "dem/io/checkpoint/encoding.hpp"
#include "dem/io/format_table.hpp"
#include "dem/io/formats/header.hpp"
#include "dem/job/bodies.hpp"
#include "dem/mesh/cavity.hpp"
#include "tests/fuzz/inputs.hpp"
#include "tests/support/gzip.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {
namespace {

/// Two grains of two species, in the box that the mode "boxed" names.
PackingReport boxed_pair() {
  return {.packing = {.container = {.bounds = {.high = {9, 9, 9}}},
                      .unit = *find_unit("mm"),
                      .grains = {{{1, 1, 1}, 0.5}, {{2, 1, 1}, 0.5}},
                      .ids = {1, 2},
                      .species = {1, 2},
                      .densities = {2500, 7800}}};
}

/// With all that the fourth format adds.
PackingReport composite_pair() {
  PackingReport report = boxed_pair();
  Packing& packing = report.packing;
  packing.materials = {{"glass", {.density = 2500}}, {"steel", {.density = 7800, .friction = 0.2}}};
  packing.fixed_rows = 1;
  packing.container = with_obstacles(
      packing.container,
      {make_obstacle(ObstacleKind::sphere, std::array{3.0, 8.0, 5.0, 5.0}, 3),
       make_obstacle(ObstacleKind::box, std::array{5.0, 5.0, 5.0, 7.0, 7.0, 7.0}, 3)});
  return report;
}

/// The same as dimers, or as ellipsoids.
PackingReport shaped_pair(bool as_clumps) {
  PackingReport report = boxed_pair();
  Packing& packing = report.packing;
  packing.shapes = {make_shape(
      as_clumps ? ShapeDefinition{"dimer", {1.5}} : ShapeDefinition{"ellipsoid", {3, 2, 1}}, 3)};
  packing.bodies = {{{{2, 2, 2}, 0.5}, {}, 1}, {{{3, 2, 2}, 0.5}, {0.6, {0, 0.8, 0}}, 2}};
  packing.species.clear();
  packing.densities.clear();
  set_rows(packing);
  return report;
}

std::string written_as(const Format& format, const PackingReport& report) {
  const Scratch scratch;
  format.write(scratch / "seed", report);
  return scratch.read("seed");
}

std::string in_utf16(std::string_view ascii) {
  std::string text = "\xFF\xFE";
  for (const char c : ascii) text += {c, '\0'};
  return text;
}

}  // namespace

std::vector<std::string> sieve_seeds() {
  return {
      "\nsize_mm,percent_passing\n0.1,0\n0.2,35\n0.4,90\n0.8,100\n",
      "\nSample A\n\nSieve (um);Retained (g)\n850;0\n425;12,5\n212;60,1\n106;20\nPan;0,4\n",
      ("\nSieve No.\tOpening (mm)\tMass retained\t% retained\t% finer\n#10\t2.0\t0\t0\t100\n"
       "#20\t0.85\t20\t40\t60\n#40\t0.425\t30\t60\t0\nTotal\t\t50\t100\t\n"),
      "\n\"Sieve\",\"Size\",\"Passing\"\n3/8 in,9.5 mm,100%\nNo. 4,4.75 mm,80%\nNo. 200,75 um,0%\n",
      "mm bins\nsize,volume\n0.1-0.2,30\n0.2-0.5,50\n0.5-1,20\n",
      "\nfrom (um),to (um),number %\n10,20,30\n20,50,70\n",
      "column=B\nsize (mm),A passing,B passing\n1,0,0\n2,40,70\n4,100,100\n",
      "\nsize (mm),1,2,4\npassing,0,40,100\n",
      "mm passing\n0.1 0\n0.2 0.5\n0.4 1\n",
      "diameters\n1\n2.5\n1e-1\n",
      "diameters\nid;radius (mm)\n1;0,5\n2;0,75\n",
      "cp1252\nsize (\xB5m);passing\n10;0\n20;40,5\n40;100\n",
      "utf-16\n" + in_utf16("size (um)\tpassing\r\n10\t0\r\n20\t100\r\n"),
      "gzip diameters\n1\n2\n",
      "gzipped\n" + gzipped("size (mm),passing\n1,0\n2,100\n"),
  };
}

std::vector<std::string> workbook_seeds() {
  const std::string parts = R"(@_rels/.rels
<Relationships><Relationship Id="a" Type="/officeDocument" Target="xl/w.xml"/></Relationships>
@xl/_rels/w.xml.rels
<Relationships><Relationship Id="a" Type="/worksheet" Target="1.xml"/>
<Relationship Id="b" Type="/worksheet" Target="/xl/2.xml"/>
<Relationship Id="c" Type="/sharedStrings" Target="t.xml"/>
<Relationship Id="d" Type="/styles" Target="s.xml"/></Relationships>
@xl/w.xml
<workbook><sheets><sheet name="Sand" r:id="a"/><sheet name="List" state="hidden" r:id="b"/></sheets>
<calcPr fullCalcOnLoad="1"/></workbook>
@xl/t.xml
<sst><si><t>Size (mm)</t></si><si><r><t>Pass</t></r><r><t>ing_x000D_</t></r></si></sst>
@xl/s.xml
<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0&quot; mm&quot;;[Red]0"/></numFmts>
<cellXfs><xf/><xf numFmtId="9"/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs></styleSheet>
@xl/2.xml
<worksheet><sheetData><row><c t="inlineStr"><is><t>diameter</t></is></c></row>
<row><c><v>1.5</v></c></row><row><c><v>2</v></c></row></sheetData></worksheet>
@xl/1.xml
<worksheet><sheetData><row r="1"><c t="str"><v>Lab</v></c><c s="3"><v>45000</v></c></row>
<row r="3"><c r="B3" t="s"><v>0</v></c><c r="C3" t="s"><v>1</v></c></row>
<row><c r="B4" s="2"><v>4</v></c><c s="1"><v>1</v></c></row>
<row><c r="B5" s="2"><v>2</v></c><c s="1"><f>C4/2</f><v>0.5</v></c></row>
<row><c r="B6" s="2"><v>1</v></c><c s="1"><v>0</v></c></row></sheetData></worksheet>
)";
  return {"\n" + parts, "diameters sheet=List\n" + parts, "zipped sheet=Sand\n" + zipped(parts)};
}

std::vector<std::string> packing_seeds() {
  std::vector<std::string> seeds{
      "csv boxed\nid,x,y,z,radius\n1,1,1,1,0.5\n2,2,1,1,0.5\n",
      "csv flat\nX (mm);Y (mm);Diameter (mm)\n1,5;1;1\n3;1;1\n",
      ("dump\nITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp ff\n0 9\n0 9\n"
       "0 9\nITEM: ATOMS id type xs ys zs radius\n1 1 0.1 0.1 0.1 0.5\n2 1 0.3 0.1 0.1 0.5\n"),
      "yade boxed\n#format x_y_z_r\n1 1 1 0.5\n2 1 1 0.5\n",
      "csv boxed utf-16\n" + in_utf16("x,y,z,radius\r\n1,1,1,0.5\r\n"),
      ".csv boxed gzipped\n" + gzipped("x,y,z,radius\n1,1,1,0.5\n"),
  };
  const Scratch scratch;
  PackingReport report{.packing = {.grains = {{{1, 1, 0}, 0.5}, {{2, 1, 0}, 0.5}}, .ids = {1, 2}}};
  for (const ContainerKind& kind : container_kinds().first(4)) {
    const bool round = kind.round_axes > 0;
    report.packing.container = {
        .kind = &kind,
        .bounds = {.low = {-4, -4, -4}, .high = {4, 4, 4}, .periodic = {!round, false, false}},
        .fill_height = round ? std::optional(6.0) : std::nullopt,
        .core_diameter = kind.has_core ? 0.5 : 0};
    report.packing.state = round ? State::settled : State::free;
    seeds.push_back("header\n" + header_json(report));
    for (const char* name : {"data", "xyz", "xyzd"}) {
      std::ranges::find(formats(), name, &Format::name)->write(scratch / name, report);
      if (name == std::string_view("xyzd")) continue;
      seeds.push_back(fmt::format("{}\n{}", name, scratch.read(name)));
    }
  }
  seeds.push_back("xyzd flat\n" + scratch.read("xyzd"));
  for (const Format& format : formats()) {
    if (format.read == nullptr || format.write == nullptr || is_vtk(format)) continue;
    const std::string file = written_as(format, boxed_pair());
    seeds.push_back(fmt::format("{} boxed\n{}", format.name, file));
    seeds.push_back(fmt::format("{} boxed gzip\n{}", format.extension, file));
    for (const PackingReport& shaped : {shaped_pair(true), shaped_pair(false), composite_pair()}) {
      if (holds_shape(format.holds, shaped.packing))
        seeds.push_back(fmt::format("{} boxed\n{}", format.name, written_as(format, shaped)));
    }
  }
  return seeds;
}

std::vector<std::string> vtk_seeds() {
  const std::string points = R"(<Points><DataArray type="Float32" NumberOfComponents="3"
format="ascii">1 1 1 2 1 1</DataArray></Points>
<PointData Scalars="radius"><DataArray type="Int64" Name="id" format="ascii">7 9</DataArray>
)";
  const std::string radii =
      R"(<DataArray type="Float64" Name="radius" format="ascii">0.5 0.5</DataArray></PointData>)";
  const std::string cells = R"(
<DataArray type="Int32" Name="connectivity" format="ascii">0 1</DataArray>
<DataArray type="Int32" Name="offsets" format="ascii">1 2</DataArray>)";
  const std::string polydata = R"(vtp boxed
<?xml version="1.0"?>
<VTKFile type="PolyData" version="0.1" byte_order="LittleEndian"><PolyData>
)";
  std::vector<std::string> seeds{
      polydata + R"(<Piece NumberOfPoints="2" NumberOfVerts="2">)" + points + radii + "<Verts>" +
          cells + "</Verts></Piece></PolyData></VTKFile>\n",
      // The appended data are a count of bytes, and the bytes.
      polydata + R"(<Piece NumberOfPoints="2">)" + points +
          R"(<DataArray type="UInt8" Name="Diameter" format="appended" offset="0"/></PointData>)"
          R"(</Piece></PolyData><AppendedData encoding="raw">_)" +
          std::string("\2\0\0\0\1\1", 6) + "</AppendedData></VTKFile>\n",
      R"(vtu boxed gzip
<VTKFile type="UnstructuredGrid" version="1.0" header_type="UInt64"><UnstructuredGrid>
<Piece NumberOfPoints="2" NumberOfCells="2">)" +
          points + radii + "<Cells>" + cells +
          R"(<DataArray type="UInt8" Name="types" format="ascii">1 1</DataArray></Cells>)"
          "</Piece></UnstructuredGrid></VTKFile>\n",
      ("vtk boxed\n# vtk DataFile Version 2.0\nbed\nASCII\nDATASET POLYDATA\nPOINTS 2 float\n"
       "1 1 1 2 1 1\nVERTICES 2 4\n1 0\n1 1\nPOINT_DATA 2\nSCALARS radius float 1\n"
       "LOOKUP_TABLE default\n0.5 0.5\nVECTORS v double\n0 0 0 0 0 1\n"),
      ("vtk boxed\n# vtk DataFile Version 5.1\nbed\nASCII\nDATASET UNSTRUCTURED_GRID\n"
       "FIELD FieldData 1\nTIME 1 1 double\n0.5\nPOINTS 2 double\n1 1 1 2 1 1\nCELLS 3 2\n"
       "OFFSETS vtktypeint64\n0 1 2\nCONNECTIVITY vtktypeint64\n0 1\nCELL_TYPES 2\n1\n1\n"
       "POINT_DATA 2\nFIELD FieldData 3\nid 1 2 int\n1 2\ntype 1 2 int\n1 2\n"
       "diameter 1 2 double\n1 1\n"),
  };
  PackingReport round_a_mesh = composite_pair();
  round_a_mesh.packing.container = with_obstacles(
      round_a_mesh.packing.container, {make_obstacle(std::make_shared<const Cavity>(
                                          find_solids(box({4, 4, -1}, {6, 6, 6})).front()))});
  PackingReport in_a_mesh = boxed_pair();
  Container& container = in_a_mesh.packing.container;
  container.kind = &*std::ranges::find(container_kinds(), true, &ContainerKind::faceted);
  container.cavity = std::make_shared<const Cavity>(find_cavity(box({}, {9, 9, 9}), {}));
  for (const Format& format : formats()) {
    if (!is_vtk(format)) continue;
    for (const PackingReport& report :
         {boxed_pair(), in_a_mesh, round_a_mesh, shaped_pair(true), shaped_pair(false)}) {
      seeds.push_back(fmt::format("{}\n{}", format.name, written_as(format, report)));
    }
  }
  return seeds;
}

std::vector<std::string> checkpoint_seeds() {
  std::vector<Grain> grains{{{1, 1, 0}, 0.5}, {{2, 1, 0}, 0.5}};
  std::vector<std::uint32_t> ids{1, 0};
  std::vector<float> momentum{1, 2, 3, 4, 0, 0, 0, 0};
  std::vector<double> numbers{1.5, 1, 1, 2};
  Checkpoint checkpoint{"separate", {{"run.start", 1}}};
  const Archive archive{checkpoint, true};
  archive("bodies.grains", grains);
  archive("bodies.searched", grains);
  archive("bodies.ids", ids);
  archive("bodies.momentum", momentum);
  archive("scalings", numbers);
  archive("costs", numbers);
  std::ostringstream file;
  write_checkpoint(file, {"0.1.0", {{"seed", "1"}}}, checkpoint);

  std::string format_1 =
      "grainpack checkpoint 1\n"
      R"({"version":"0.1.0","job":{"state":"dense","dimension":"3"},"calls":[{"name":"compress",)"
      R"("part":"trade","values":{"round":8}}],"values":{"plan.count":2,"bed.searched_length":4},)"
      R"("lengths":{"grains":2,"searched":2,"ranks":2,"momentum":2,"scalings":2,"costs":4}})"
      "\n";
  for (const char* name :
       {"bodies.grains", "bodies.searched", "bodies.ids", "bodies.momentum", "scalings", "costs"}) {
    for (const std::byte byte : checkpoint.arrays[name]) format_1 += static_cast<char>(byte);
  }
  std::ostringstream parcel;
  SummingWriter send{parcel};
  send(std::array<std::uint64_t, 3>{16 + 3 + 8, 3, 8});
  send(std::string_view("ids"));
  send(ids);
  send(std::array{send.sum});
  return {file.str().substr(0, file.str().size() - sizeof(std::uint32_t)), format_1,
          "parcels\n" + parcel.str()};
}

std::vector<std::string> sizes_seeds() {
  return {
      "uniform:1,2",
      "loguniform:75um,2mm\n0.1,1\nmass\nmm\n2",
      "lognormal:1e-3,0.4\n\nnumber\nm\n3",
      "lognormal:1,0.5,0.5,2in\n\nmass\ncm",
      "classes:1=50%,1.4=50,3nm=0\n0.5,3",
      "normal:2,0.3",
      "normal:1mm,0.5mm,0.2mm,2mm\n\nmass",
      "percentiles:D10=5,50=10,90%=18\n\n\num",
      "percentiles:0=1,30=2,100=9\n1.5,8",
      "fuller:0.125,16,0.45",
      "rosin-rammler:100,1.5,10,300\n\nnumber",
  };
}

std::vector<std::string> job_seeds() {
  return {
      "format = 1\ncount = 100\nsolid-fraction = 0.5\nseed = 7\ngap = \"1cm\"\nquiet = true\n",
      ("sizes = 'uniform:1,2'\nbox = [9, 9, 'auto']\nperiodic = 'xy'\ncount = 1e2\n"
       "state = 'dense'\noutput = ['a.vtp', 'b.csv']  # two\n"),
      ("unit = 'mm'\ndiameter = 5\ncylinder = [40, 90]\nfill_height = 30\nstate = 'settled'\n"
       "young = 1e7\npoisson = 0.2\ndensity = 1000\ngravity = 1.6\nup = 'z'\n"),
      ("dim = 2\nsphere = 20\nstate = 'stressed'\nstress = 1e3\ncount = 50\nallow-scale = true\n"
       "backend = 'cpu'\nthreads = 2\ntime-limit = 5\ncontact-gap = 0.01\n"),
      "sizes = 'loguniform:1,4'\nbox = '9,9,9'\nstate = 'filled'\nsolver = 'dense'\nby = 'mass'\n",
      "sizes = 'lognormal:1,0.3'\ntrim = [0.5, 2]\nsphere = 9\nvoid-ratio = 1.2\n",
      "shape = 'rod:3,0.5'\nsize-is = 'width'\ncount = 50\nbox = '9,auto'\n",
      "shape = 'ellipsoid:3,2,1'\ncylinder = [9, 9]\nporosity = 0.5\norigin = [1, -2, '3cm']\n",
      ("annulus = [12, 4, 9]\nporosity = 0.6\nobstacle = ['sphere:3,4,0,1', 'box:-7,-1,2,-3,1,4']\n"
       "[[species]]\nname = 'a'\nshare = 1\n[[species]]\ndiameter = 2\nshare = 3\nshape = "
       "'dimer:1.5'\n"),
      ("box = [8, 8, 'auto']\nperiodic = 'xy'\nobstacle = 'cylinder:3,0,4'\nvoid-ratio = 1\n"
       "[[species]]\nname = 'a'\nsizes = 'uniform:1,2'\n[[species]]\nname = 'b'\ndensity = 900\n"
       "[[layers]]\nheight = 4\nspecies = ['a']\n[[layers]]\nheight = 3\nspecies = {a = 1, b = "
       "2}\n"),
  };
}

std::vector<std::string> shape_seeds() {
  return {
      "\n0,0,0,1\n1,0.5,0,0.8\n0,1,1,0.7\n",
      "flat\n# x y z radius\n0 0 0 1 # core\n1.5 0 0 0.5\n",
      "cp1252\nGrain 7\nX (\xB5m);Y (\xB5m);Z (\xB5m);Diameter (mm)\n0;0;0;0,2\n50;0;0;0,1\n",
      "convex\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n",
      "convex\n" + obj(box({}, {1, 2, 3})),
  };
}

std::vector<std::string> mesh_seeds() {
  return {
      ("stl\nsolid s\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
       "endloop\nendfacet\nendsolid s\n"),
      "stl\n" + std::string(80, ' ') + '\1' + std::string(53, '\0'),
      "obj gzip\nv 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r",
      "obj gzipped\n" + gzipped("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
      "obj\n# square\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 \\\n0\nvn 0 0 1\nf 1//1 2//1 3//1 -1\n",
      ("ply\nply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
       "property double z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
       "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"),
      ("ply\nply\nformat binary_big_endian 1.0\nelement vertex 3\nproperty char x\n"
       "property char y\nproperty char z\nelement face 1\n"
       "property list uchar uchar vertex_indices\nend_header\n123132321\3\2\1") +
          std::string(1, '\0'),
  };
}

}  // namespace grainpack::test
