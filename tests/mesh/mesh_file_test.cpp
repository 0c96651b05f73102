#include "dem/files/mesh_file.hpp"

#include <map>

#include "tests/support/gzip.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {
namespace {

class MeshFile : public testing::Test {
 protected:
  Mesh read(std::string_view name, std::string_view bytes) {
    return read_mesh(scratch.write(name, bytes));
  }

  /// The error must name the file, and nothing else may be printed.
  void expect_refused(const std::string& name, std::string_view bytes, const std::string& cause) {
    testing::internal::CaptureStderr();
    EXPECT_THAT([&] { read(name, bytes); }, testing::AllOf(Refuses(name), Refuses(cause)));
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  }

  static std::map<std::string, std::string> files_with_doubles(const Mesh& mesh) {
    return {{"text.STL", ascii_stl(mesh)},
            {"text.Obj", obj(mesh)},
            {"text.ply", ascii_ply(mesh)},
            {"little.PLY", binary_ply(mesh)},
            {"big.ply", binary_ply(mesh, true)}};
  }

  Scratch scratch;
  const Mesh cube = box({}, {1, 2, 3});
};

std::string replaced(std::string text, std::string_view old, std::string_view now) {
  for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + now.size())) {
    text.replace(at, old.size(), now);
  }
  return text;
}

double area(const Mesh& mesh) {
  double sum = 0;
  for (const Triangle& t : mesh) sum += norm(area_vector(t));
  return sum;
}

TEST_F(MeshFile, KeepsEveryDigitFarFromTheOrigin) {
  const Mesh mesh = moved(cylinder(0.1, 0, 0.3, 9), {4e6, -5e5, 300});
  for (const auto& [name, bytes] : files_with_doubles(mesh)) {
    EXPECT_EQ(read(name, bytes), mesh) << name;
  }
}

TEST_F(MeshFile, ReadsTextWithWindowsLineEndsAndNoLastOne) {
  for (const auto& [name, bytes] : files_with_doubles(cube)) {
    if (!name.starts_with("text")) continue;
    EXPECT_EQ(read(name, replaced(bytes, "\n", "\r\n")), cube) << name;
    EXPECT_EQ(read(name, bytes.substr(0, bytes.size() - 1)), cube) << name;
  }
}

TEST_F(MeshFile, ReadsTextWhoseLinesEndInCarriageReturns) {
  const std::string remark = "# " + std::string(700, 'x') + "\n";
  EXPECT_EQ(read("a.obj", replaced(remark + obj(cube), "\n", "\r") + "\n"), cube);
  for (const auto& [name, bytes] : files_with_doubles(cube)) {
    if (!name.starts_with("text")) continue;
    EXPECT_EQ(read(name, replaced(bytes, "\n", "\r")), cube) << name;
  }
  expect_refused("a.obj", "v 0 0 0\rv 1 0 0\rv 0 x 0\r", "line 3");
}

TEST_F(MeshFile, ReadsEveryFormGzipped) {
  auto files = files_with_doubles(cube);
  files["binary.stl"] = binary_stl(cube);
  for (const auto& [name, bytes] : files)
    EXPECT_EQ(read(name + ".gz", gzipped(bytes)), cube) << name;
  expect_refused("a.obj.GZ", gzipped(obj(cube)).substr(0, 60), "cut short");
  expect_refused("a.gz", gzipped(obj(cube)), "does not end in .stl");
}

TEST_F(MeshFile, ReadsBinaryStlWhateverItsHeader) {
  EXPECT_EQ(read("a.stl", binary_stl(cube)), cube);
  EXPECT_EQ(read("a.stl", binary_stl(cube, "solid made by CAD\n")), cube);
  EXPECT_EQ(read("a.stl", binary_stl(cube).replace(80, 4, 4, '\0')), cube);
}

TEST_F(MeshFile, ReadsEverySolidOfAnStlFile) {
  const Mesh other = moved(cube, {5, 0, 0});
  EXPECT_EQ(read("a.stl", ascii_stl(cube) + ascii_stl(other)), joined({cube, other}));
}

TEST_F(MeshFile, ReadsAnStlSolidWithANameInAnyScript) {
  EXPECT_EQ(read("a.stl", replaced(ascii_stl(cube), "part", "Бункер для песка")), cube);
  EXPECT_EQ(read("a.stl", "\xEF\xBB\xBF" + ascii_stl(cube)), cube);
  // Here the name comes again, in the last line, among the first bytes of the file.
  const Mesh one{cube[0]};
  const std::string named = replaced(ascii_stl(one), "part", "Бункер для песка");
  EXPECT_EQ(read("a.stl", named + named), joined({one, one}));
}

TEST_F(MeshFile, ReadsObjWithNormalsOnSomeFacesOnly) {
  const std::string text =
      "\xEF\xBB\xBFv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1 0.5 0.5 0.5\nvt 0 0\nvn 0 0 1\n"
      "mtllib missing.mtl\nusemtl steel\nf 1/1/1 2/1/1 3/1/1 # floor\ng side\nf -4 -3 \\\n -1\n";
  EXPECT_EQ(read("a.obj", text), (Mesh{{{}, {1, 0, 0}, {0, 1, 0}}, {{}, {1, 0, 0}, {0, 0, 1}}}));
}

TEST_F(MeshFile, ContinuesAnObjLineOnlyIfItEndsInABackslash) {
  const std::string vertices = "# from C:\\models\\ \nv 0 0 0\nv 1 0 0\nv 0 1 0\ng part\\\t\n";
  for (const char* face :
       {"f 1 2 3\n", "f 1\\\n2\\\r\n3\r\n", "f 1 2 3\\\n\n", "f 1, 2, -1;\n", "f 1 2 3\x1a"}) {
    EXPECT_EQ(read("a.obj", vertices + face), (Mesh{{{}, {1, 0, 0}, {0, 1, 0}}})) << face;
  }
}

TEST_F(MeshFile, ReadsPlyWhateverItsOtherColumnsHold) {
  const std::string header =
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float other\nproperty float x\n"
      "property float y\nproperty float z\nelement face 1\n"
      "property list uchar int vertex_indices\nend_header\n";
  for (const std::string& other : {std::string("vertex_index"), std::string(5000, '0')}) {
    EXPECT_EQ(read("a.ply", header + other + " 0 0 0\nnan 1 0 0\n0 0 1 0\n3 0 1 2\n"),
              (Mesh{{{}, {1, 0, 0}, {0, 1, 0}}}));
  }
}

TEST_F(MeshFile, TriangulatesAConcavePolygon) {
  // A U of area 7, which no corner sees all of.
  const std::string corners = "0 0 0\n3 0 0\n3 3 0\n2 3 0\n2 1 0\n1 1 0\n1 3 0\n0 3 0\n";
  const std::string as_obj = "v " + replaced(corners, "\n", "\nv ") + "9 9 9\nf 1 2 3 4 5 6 7 8\n";
  EXPECT_EQ(area(read("u.obj", as_obj)), 7);
  const std::string header =
      "ply\nformat ascii 1.0\ncomment a U\nelement vertex 8\nproperty float32 x\n"
      "property float32 y\nproperty float32 z\nproperty uchar red\nelement face 1\n"
      "property list uint8 uint32 vertex_index\nend_header\n";
  const std::string as_ply = header + replaced(corners, "\n", " 255\n") + "8 0 1 2 3 4 5 6 7\n";
  EXPECT_EQ(area(read("u.ply", as_ply)), 7);
}

TEST_F(MeshFile, RefusesStlAndPlyCutAnywhere) {
  auto files = files_with_doubles({cube[0], cube[1]});
  files["binary.stl"] = binary_stl({cube[0], cube[1]}, "solid");
  // Nothing in an OBJ file tells how long it should be.
  files.erase("text.Obj");
  for (const auto& [name, bytes] : files) {
    const std::size_t needed = std::min(bytes.size() - 1, bytes.find("endsolid"));
    for (std::size_t size = 0; size < needed; ++size) {
      expect_refused(std::to_string(size) + name, bytes.substr(0, size), "export it again");
    }
  }
}

TEST_F(MeshFile, RefusesFacesWithMissingCorners) {
  expect_refused("a.obj", obj(cube) + "f 1 2", "only 2 corners");
  expect_refused("a.obj", obj(cube) + "f 1 2 99\n", "vertex beyond the 36");
  expect_refused("a.obj", obj(cube) + "f 1 2 x\n", "has \"x\" for a vertex");
  expect_refused("a.ply", replaced(ascii_ply(cube), "3 0 1 2\n", "3 0 1 2000000000\n"),
                 "vertex beyond");
  expect_refused("a.stl", replaced(ascii_stl(cube), "vertex 0 0 0\n", ""),
                 "does not have 3 vertices");
}

TEST_F(MeshFile, RefusesPlyThatDiffersFromItsHeader) {
  const std::string text = ascii_ply(cube);
  expect_refused("a.ply", replaced(text, "vertex_indices", "corners"), "vertices and then faces");
  expect_refused("a.ply", replaced(text, "ascii", "text"), "unknown format");
  expect_refused("a.ply", replaced(text, "double z", "real z"), "unknown type");
  expect_refused("a.ply", replaced(text, "3 0 1 2\n", "3 0 1\n2\n"), "cut short");
  expect_refused("a.ply", replaced(text, "3 0 1 2\n", "3 0 1 x\n"), "vertex beyond");
}

TEST_F(MeshFile, RefusesCoordinatesThatAreNotNumbers) {
  Mesh mesh = cube;
  mesh[1].b.y = NAN;
  expect_refused("a.stl", binary_stl(mesh), "not a finite number");
  expect_refused("a.stl", ascii_stl(mesh), "line 12 has \"nan\"");
  for (const auto& [name, bytes] : files_with_doubles(mesh)) expect_refused(name, bytes, "coord");
}

TEST_F(MeshFile, RefusesOtherKindsOfFile) {
  const std::string step = "ISO-10303-21;\nHEADER;\n" + std::string(200, '#');
  expect_refused("a.step", step, "does not end in .stl, .obj or .ply");
  expect_refused("a.stl", step, "not STL");
  expect_refused("a.obj", step, "holds no faces");
  expect_refused("a.ply", step, "does not begin with \"ply\"");
  expect_refused("a.stl", ascii_stl({}), "holds no faces");
  EXPECT_THAT([&] { read_mesh(scratch / "none.stl"); }, Refuses("cannot read"));
}

TEST_F(MeshFile, RefusesFilesOverTheLimits) {
  const auto path = scratch.write("huge.stl", "");
  std::filesystem::resize_file(path, limits::mesh_file_bytes + 1);
  EXPECT_THAT([&] { read_mesh(path); }, Refuses("limit of 1024 MiB"));
  const std::string face = "f" + replaced(std::string(1002, '1'), "1", " 1") + "\n";
  std::string faces;
  for (Index count = 0; count <= limits::mesh_triangles; count += 1000) faces += face;
  expect_refused("a.obj", faces, "limit of 10000000 triangles");
  expect_refused("a.obj.gz", gzipped(faces), "limit of 10000000 triangles");
}

}  // namespace
}  // namespace grainpack::test
