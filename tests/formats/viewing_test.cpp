#include <vtkCellData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataReader.h>

#include "dem/files/mesh_file.hpp"
#include "dem/io/packing_outputs.hpp"
#include "dem/io/series.hpp"
#include "dem/options/read_job.hpp"
#include "dem/protocols/generate.hpp"
#include "tests/formats/documents.hpp"

namespace grainpack::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

void write_outputs(const PackingReport& report, const Flags& flags) {
  const Settings settings = settings_of(flags);
  Outputs outputs(settings);
  add_packing_outputs(settings, report, outputs);
  outputs.write();
}

vtkSmartPointer<vtkPolyData> open_vtp(const std::filesystem::path& path) {
  const auto reader = vtkSmartPointer<vtkXMLPolyDataReader>::New();
  reader->SetFileName(path.c_str());
  reader->Update();
  return reader->GetOutput();
}

std::vector<double> values(vtkDataArray* array) {
  std::vector<double> numbers(array->GetNumberOfTuples());
  for (int i = 0; i < std::ssize(numbers); ++i) numbers[i] = array->GetTuple1(i);
  return numbers;
}

/// Two grains that overlap across the periodic faces, and a larger one on the floor.
PackingReport three_grains() {
  return measured({.container = {.bounds = {.high = {8, 8, 8}, .periodic = {true, false, false}}},
                   .grains = {{{0.25, 4, 4}, 0.5}, {{7.5, 4, 4}, 0.5}, {{4, 4, 0.75}, 0.75}},
                   .ids = {10, 20, 30}});
}

TEST(Viewing, GrainsCarryTheirArrays) {
  const Scratch scratch;
  save(scratch / "bed.vtp", three_grains());
  const auto data = open_vtp(scratch / "bed.vtp");
  vtkPointData& arrays = *data->GetPointData();
  EXPECT_EQ(data->GetNumberOfVerts(), 3);
  EXPECT_THAT(values(arrays.GetScalars()), ElementsAre(1, 1, 1.5));
  EXPECT_THAT(values(arrays.GetArray("size_class")), ElementsAre(0, 0, 1));
  EXPECT_THAT(values(arrays.GetArray("contacts")), ElementsAre(1, 1, 1));
  EXPECT_THAT(values(arrays.GetArray("rattler")), ElementsAre(1, 1, 1));
}

TEST(Viewing, AContactCrossesAPeriodicFace) {
  const Scratch scratch;
  write_outputs(three_grains(), {{"bonds", scratch / "bonds.csv"},
                                 {"contacts", scratch / "lines.vtp"},
                                 {"surface", scratch / "box.vtp"}});
  EXPECT_EQ(scratch.read("bonds.csv"), "id1,id2,gap,distance,nx,ny,nz\n10,20,-0.25,0.75,-1,0,0\n");
  const auto lines = open_vtp(scratch / "lines.vtp");
  EXPECT_THAT(values(lines->GetCellData()->GetArray("gap")), ElementsAre(-0.25));
  EXPECT_EQ(lines->GetPoint(1)[0], -0.5);
  const auto periodic = values(open_vtp(scratch / "box.vtp")->GetCellData()->GetArray("periodic"));
  EXPECT_EQ(std::ranges::count(periodic, 1), 4);
}

TEST(Viewing, TheSurfaceEnclosesTheContainer) {
  const Scratch scratch;
  for (const ContainerKind& kind : container_kinds().first(3)) {
    const Container container{&kind, {3, {1, 2, 3}, {4, 5, 6}}};
    write_outputs(random_document(container, 1), {{"surface", scratch / "wall.stl"}});
    double volume = 0;
    for (const Triangle& t : read_mesh(scratch / "wall.stl"))
      volume += dot(t.a, area_vector(t)) / 3;
    EXPECT_NEAR(volume / container.volume(), 1, 2e-3) << kind.name;
  }
}

TEST(Viewing, RefusesRequestsThatLackAFile) {
  const Scratch scratch;
  const auto with_csv = [&](const std::string& option, const std::string& value) {
    return [=, &scratch] { write_outputs({}, {{"output", scratch / "bed.csv"}, {option, value}}); };
  };
  EXPECT_THAT(with_csv("decks", "true"), Refuses("no output has a starter deck"));
  EXPECT_THAT(with_csv("paraview", scratch / "view.py"), Refuses("add -o bed.vtp"));
  EXPECT_THAT(with_csv("contacts", scratch / "lines.txt"), Refuses("end in .vtp"));
  EXPECT_THAT(with_csv("bonds", scratch / "bed.csv"), Refuses("two outputs"));
}

TEST(Viewing, NamesStayText) {
  const Scratch scratch;
  PackingReport report = three_grains();
  report.recipe = {"1.0", {{"sieve", "<b>it's.csv"}}};
  write_outputs(report, {{"output", scratch / "a\"\\\n.vtp"}, {"paraview", scratch / "view.py"}});
  EXPECT_THAT(scratch.read("view.py"), HasSubstr(R"(GRAINS = b"a\x22\x5c\x0a.vtp")"));
  EXPECT_EQ(open_vtp(scratch / "view_container.vtp")->GetNumberOfPolys(), 12);

  save(scratch / "bed.html", report);
  const std::string html = scratch.read("bed.html");
  EXPECT_THAT(html, HasSubstr("--sieve &#39;&lt;b&gt;it&#39;\\&#39;&#39;s.csv&#39;"));
  EXPECT_THAT(html, Not(HasSubstr("<b>")));
}

TEST(Recipe, LeavesOutWhatDoesNotDecideThePacking) {
  const Settings settings = settings_of({{"count", "1e3"},
                                         {"sieve", "lab/sand.csv"},
                                         {"threads", "3"},
                                         {"output", "bed.vtp"},
                                         {"box", "1.50, 2,auto"}});
  EXPECT_EQ(
      read_recipe(settings, 9, "1.0").options,
      (Flags{{"sieve", "sand.csv"}, {"box", "1.5,2,auto"}, {"count", "1000"}, {"seed", "9"}}));
}

TEST(Viewing, TheScriptHasALegendOnlyForWhatVaries) {
  const Scratch scratch;
  const auto script_for = [&](const PackingReport& report) {
    write_outputs(report, {{"output", scratch / "bed.vtp"}, {"paraview", scratch / "view.py"}});
    return scratch.read("view.py");
  };
  PackingReport report = three_grains();
  EXPECT_THAT(script_for(report), HasSubstr("LEGEND = \"diameter (m)\"\nCOLOR_RANGE = [1, 1.5]"));
  report.packing.grains[2].radius = 0.5;
  EXPECT_THAT(script_for(report), HasSubstr("COLOR = None"));
  report.packing.species = {1, 3, 3};
  report.packing.materials = {{"sand"}, {"clay"}, {"b\u00e9ton"}};
  EXPECT_THAT(script_for(report), HasSubstr(R"((3, b"b\xc3\xa9ton", [)"));
}

TEST(Series, GrowsByClassesAndEndsOnThePacking) {
  const Scratch scratch;
  const Job job = read_job(
      settings_of({{"sizes", "classes:1=9,3=1"}, {"count", "200"}, {"solid-fraction", "0.6"}}),
      [](const std::string&) {});
  const auto exec = lm::make_executor(lm::Backend::serial);
  Series series(scratch / "a&b.pvd");
  int frames = 0;
  const auto follow = [&](Packing frame) {
    series.add(std::move(frame));
    ++frames;
  };
  const Generated followed = generate(job, *exec, {.frame = follow});
  series.finish(followed.packing);
  EXPECT_EQ(followed.packing.grains, generate(job, *exec).packing.grains);

  const ParsedFile first = read_vtp(scratch / "a&b_frames/000001.vtp");
  ASSERT_EQ(first.grains.size(), 20);
  for (const std::uint64_t id : first.ids) EXPECT_EQ(followed.packing.grains[id - 1].radius, 1.5);
  const std::string last = std::to_string(1'000'000 + frames + 1).substr(1) + ".vtp";
  EXPECT_THAT(scratch.read("a&b.pvd"), HasSubstr("a&amp;b_frames/" + last + "\"/>\n</Collection>"));
  EXPECT_EQ(read_vtp(scratch / "a&b_frames" / last).grains, followed.packing.grains);
}

}  // namespace
}  // namespace grainpack::test
