// VTK's readers round coordinates to floats, and pass over or crash on damaged files. So each file
// is surveyed first, for its exact vertices and for the counts that VTK's result must match.
#include "dem/io/mesh_file.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <vtkCellArray.h>
#include <vtkNew.h>
#include <vtkOBJReader.h>
#include <vtkPLYReader.h>
#include <vtkPolyData.h>
#include <vtkSTLReader.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>

#include "dem/io/oversize.hpp"
#include "dem/io/stl_layout.hpp"
#include "dem/io/text_file.hpp"
#include "dem/io/vtk_messages.hpp"
#include "dem/io/words.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/mesh/polygon.hpp"
#include "dem/model/text.hpp"

namespace grainpack {
namespace {

/// What is wrong with a file. `read_mesh` adds its name and the remedy.
struct Damage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Survey {
  /// Empty if the file holds nothing better than VTK's floats.
  std::vector<Vec3> vertices;
  Index triangles = 0;

  void add_triangles(Index count) {
    triangles += count;
    if (triangles <= limits::mesh_triangles) return;
    throw Damage(fmt::format("it has more than the limit of {} triangles", limits::mesh_triangles));
  }

  void add_face(Index corners) {
    if (corners < 3) throw Damage(fmt::format("a face has only {} corners", corners));
    add_triangles(corners - 2);
  }
};

Vec3 take_vertex(std::string_view& words, Index line) {
  Vec3 vertex;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string_view word = take_word(words);
    const std::optional<double> number = to_number(word);
    if (!number) throw Damage(fmt::format("line {} has \"{:.20}\" for a coordinate", line, word));
    vertex[axis] = *number;
  }
  return vertex;
}

void check_corner(double corner, std::size_t vertices) {
  if (0 <= corner && corner < vertices && corner == std::floor(corner)) return;
  throw Damage(fmt::format("a face uses a vertex beyond the {} there are", vertices));
}

std::vector<Triangle> run(vtkPolyDataAlgorithm& reader, const Survey& survey) {
  const VtkMessages silenced;
  reader.Update();

  vtkPolyData& mesh = *reader.GetOutput();
  std::vector<Vec3> vertices = survey.vertices;
  for (vtkIdType i = 0; survey.vertices.empty() && i < mesh.GetNumberOfPoints(); ++i) {
    const double* point = mesh.GetPoint(i);
    vertices.push_back({point[0], point[1], point[2]});
  }

  std::vector<Triangle> triangles;
  Polygon face;
  vtkIdType count = 0;
  const vtkIdType* corners = nullptr;
  for (mesh.GetPolys()->InitTraversal(); mesh.GetPolys()->GetNextCell(count, corners) != 0;) {
    face.clear();
    for (vtkIdType i = 0; i < count; ++i) {
      check_corner(corners[i], vertices.size());
      face.push_back(vertices[corners[i]]);
      if (!std::isfinite(norm(face.back()))) throw Damage("a coordinate is not a finite number");
    }
    for (const auto& [a, b, c] : triangulate(face))
      triangles.push_back({face[a], face[b], face[c]});
  }
  if (std::ssize(triangles) != survey.triangles) {
    throw Damage(
        fmt::format("only {} of its {} triangles can be read", triangles.size(), survey.triangles));
  }
  return triangles;
}

Survey survey_ascii_stl(std::string_view text) {
  Survey survey;
  std::string last;
  for (Index line = 1; !text.empty(); ++line) {
    std::string_view words = take_line(text);
    const std::string keyword = lower_case(take_word(words));
    if (keyword == "vertex") survey.vertices.push_back(take_vertex(words, line));
    if (keyword == "facet") survey.add_face(3);
    if (!keyword.empty()) last = keyword;
  }
  if (last != "endsolid") throw Damage("it is cut short: \"endsolid\" is missing");
  return survey;
}

Survey survey_binary_stl(std::string_view bytes) {
  if (std::ssize(bytes) < stl_header_bytes) throw Damage("it is too short to be STL");
  std::uint32_t stated = 0;
  std::memcpy(&stated, &bytes[stl_header_bytes - sizeof stated], sizeof stated);
  const auto [held, rest] = std::div(std::ssize(bytes) - stl_header_bytes, stl_triangle_bytes);
  // Programs that write to a stream leave the count at 0.
  if (stated != held && (stated != 0 || rest != 0)) {
    throw Damage(fmt::format("it is cut short or not STL: it announces {} triangles and holds {}",
                             stated, held));
  }
  Survey survey;
  survey.add_triangles(held);
  return survey;
}

class TemporaryFile {
 public:
  explicit TemporaryFile(std::string_view bytes)
      : name_(std::filesystem::temp_directory_path() / "grainpack-XXXXXX") {
    if (close(mkstemp(name_.data())) == 0 && std::ofstream(name_) << bytes << std::flush) return;
    std::remove(name());
    throw std::runtime_error(fmt::format("cannot write {}; set TMPDIR to another folder", name_));
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { std::remove(name()); }

  const char* name() const { return name_.c_str(); }

 private:
  std::string name_;
};

std::vector<Triangle> read_stl(const std::filesystem::path& path, std::string_view bytes) {
  vtkNew<vtkSTLReader> reader;
  reader->MergingOff();
  if (is_binary_stl(bytes)) {
    reader->SetFileName(path.c_str());
    return run(*reader, survey_binary_stl(bytes));
  }
  std::string_view text = without_byte_order_mark(bytes);
  const Survey survey = survey_ascii_stl(text);
  text = trim(text);
  take_line(text);
  std::string plain = fmt::format("solid\n{}\n", text);
  // VTK takes a file with other bytes for binary, and some of its text for the count of triangles.
  const auto foreign = [](unsigned char c) {
    return c > '~' || (c < ' ' && c != '\t' && c != '\n' && c != '\r');
  };
  std::ranges::replace_if(plain, foreign, '?');
  const TemporaryFile nameless(plain);
  reader->SetFileName(nameless.name());
  return run(*reader, survey);
}

/// VTK gets the bare vertices and faces. Given normals or textures, it renumbers the vertices and
/// skips the faces that have none.
std::vector<Triangle> read_obj(std::string text) {
  for (const std::string_view continued : {"\\\n", "\\\r\n"}) {
    for (auto at = text.find(continued); at != std::string::npos; at = text.find(continued, at)) {
      text.replace(at, continued.size(), continued.size(), ' ');
    }
  }
  Survey survey;
  std::string bare;
  std::string_view rest = without_byte_order_mark(text);
  for (Index line = 1; !rest.empty(); ++line) {
    std::string_view words = take_line(rest);
    words = words.substr(0, words.find('#'));
    const std::string_view keyword = take_word(words);
    if (keyword == "v") {
      survey.vertices.push_back(take_vertex(words, line));
      bare += "v 0 0 0\n";
    } else if (keyword == "f") {
      Index corners = 0;
      bare += 'f';
      for (auto word = take_word(words); !word.empty(); word = take_word(words), ++corners) {
        (bare += ' ') += word.substr(0, word.find('/'));
      }
      bare += '\n';
      survey.add_face(corners);
    }
  }
  const TemporaryFile file(bare);
  vtkNew<vtkOBJReader> reader;
  reader->SetFileName(file.name());
  return run(*reader, survey);
}

/// Takes one number after another from the body of a PLY file.
struct PlyNumbers {
  std::string_view rest;
  std::string_view format;

  template <class T>
  double take() {
    if (format == "ascii") {
      const std::string_view word = take_word(rest);
      if (word.empty() || word.find('\0') != word.npos) throw Damage("it is cut short");
      return to_number(word).value_or(NAN);
    }
    std::array<char, sizeof(T)> bytes{};
    if (rest.size() < bytes.size()) throw Damage("it is cut short");
    rest.remove_prefix(rest.copy(bytes.data(), bytes.size()));
    if (format == "binary_big_endian") std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
  }
};

using PlyType = double (PlyNumbers::*)();

PlyType ply_type(std::string_view name) {
  if (name == "char" || name == "int8") return &PlyNumbers::take<std::int8_t>;
  if (name == "uchar" || name == "uint8") return &PlyNumbers::take<std::uint8_t>;
  if (name == "short" || name == "int16") return &PlyNumbers::take<std::int16_t>;
  if (name == "ushort" || name == "uint16") return &PlyNumbers::take<std::uint16_t>;
  if (name == "int" || name == "int32") return &PlyNumbers::take<std::int32_t>;
  if (name == "uint" || name == "uint32") return &PlyNumbers::take<std::uint32_t>;
  if (name == "float" || name == "float32") return &PlyNumbers::take<float>;
  if (name == "double" || name == "float64") return &PlyNumbers::take<double>;
  throw Damage(fmt::format("its header names the unknown type \"{:.20}\"", name));
}

struct PlyElement {
  struct Property {
    /// Null unless the property is a list.
    PlyType length_type = nullptr;
    PlyType type = nullptr;
    /// x, y, z, vertex_indices, or unused.
    std::string_view role = "unused";
  };
  std::string_view name;
  Index count = 0;
  std::vector<Property> properties;

  void add_property(std::string_view words) {
    const std::string_view first = take_word(words);
    Property property;
    if (first == "list") {
      const std::string_view length_type = take_word(words);
      const std::string_view type = take_word(words);
      property = {ply_type(length_type), ply_type(type)};
      if (take_word(words).starts_with("vertex_ind")) property.role = "vertex_indices";
    } else {
      property.type = ply_type(first);
      const std::string_view label = take_word(words);
      if (label == "x" || label == "y" || label == "z") property.role = label;
    }
    properties.push_back(property);
  }

  bool has(std::string_view role) const {
    return std::ranges::count(properties, role, &Property::role) == 1;
  }
};

/// Leaves `numbers` at the start of the body.
std::vector<PlyElement> take_ply_header(PlyNumbers& numbers) {
  if (trim(take_line(numbers.rest)) != "ply") throw Damage("it does not begin with \"ply\"");
  std::vector<PlyElement> elements;
  while (!numbers.rest.empty()) {
    std::string_view words = take_line(numbers.rest);
    const std::string_view keyword = take_word(words);
    if (keyword == "end_header") return elements;
    if (keyword == "format") numbers.format = take_word(words);
    if (keyword == "property" && !elements.empty()) elements.back().add_property(words);
    if (keyword != "element") continue;
    PlyElement element{.name = take_word(words)};
    element.count = static_cast<Index>(std::clamp(to_number(words).value_or(0), 0.0, 1e15));
    elements.push_back(std::move(element));
  }
  throw Damage("it is cut short: \"end_header\" is missing");
}

/// Adds a face to `bare_faces` as a byte for its length, and little-endian ints.
void survey_ply_item(const PlyElement& element, PlyNumbers& numbers, Survey& survey,
                     std::string& bare_faces) {
  Vec3 vertex;
  for (const PlyElement::Property& property : element.properties) {
    const double length = property.length_type != nullptr ? (numbers.*property.length_type)() : 1;
    // VTK keeps the length of a list in one byte.
    if (!(0 <= length && length <= 255)) throw Damage(fmt::format("a list is {} long", length));
    const auto count = static_cast<std::uint8_t>(length);
    const bool corners = element.name == "face" && property.role == "vertex_indices";
    if (corners) {
      survey.add_face(count);
      bare_faces += static_cast<char>(count);
    }
    for (int i = 0; i < count; ++i) {
      const double value = (numbers.*property.type)();
      if (corners) {
        check_corner(value, survey.vertices.size());
        const auto corner = static_cast<std::uint32_t>(value);
        for (const int shift : {0, 8, 16, 24}) bare_faces += static_cast<char>(corner >> shift);
      }
      if (property.role.size() == 1) vertex[property.role[0] - 'x'] = value;
    }
  }
  if (element.name == "vertex") survey.vertices.push_back(vertex);
}

/// VTK gets the bare vertices and faces, in binary. It crashes on lines of text that it cuts short.
std::vector<Triangle> read_ply(std::string_view bytes) {
  PlyNumbers numbers{.rest = bytes};
  std::vector<PlyElement> elements = take_ply_header(numbers);
  const std::string_view format = numbers.format;
  if (format != "ascii" && format != "binary_little_endian" && format != "binary_big_endian") {
    throw Damage(fmt::format("its header names the unknown format \"{:.20}\"", format));
  }
  elements.resize(2);
  const PlyElement& vertices = elements[0];
  const PlyElement& faces = elements[1];
  if (vertices.name != "vertex" || !vertices.has("x") || !vertices.has("y") || !vertices.has("z") ||
      faces.name != "face" || !faces.has("vertex_indices")) {
    throw Damage("it does not begin with vertices and then faces");
  }
  Survey survey;
  std::string bare_faces;
  for (const PlyElement& element : elements) {
    for (Index i = 0; i < element.count; ++i) {
      // As text, each item has a line to itself.
      PlyNumbers line{format == "ascii" ? take_line(numbers.rest) : "", format};
      survey_ply_item(element, format == "ascii" ? line : numbers, survey, bare_faces);
    }
  }
  if (survey.triangles == 0) return {};
  vtkNew<vtkPLYReader> reader;
  reader->ReadFromInputStringOn();
  reader->SetInputString(
      fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty uchar x\n"
                  "property uchar y\nproperty uchar z\nelement face {}\n"
                  "property list uchar int vertex_indices\nend_header\n{}{}",
                  vertices.count, faces.count, std::string(3 * vertices.count, '\0'), bare_faces));
  return run(*reader, survey);
}

}  // namespace

std::vector<Triangle> read_mesh(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension != ".stl" && extension != ".obj" && extension != ".ply") {
    throw InputError(fmt::format("{} does not end in .stl, .obj or .ply; export the mesh as one",
                                 path.string()));
  }
  try {
    if (known_length(path) > limits::mesh_file_bytes) {
      throw Damage(fmt::format("it is over the limit of {} MiB", limits::mesh_file_bytes >> 20));
    }
    Survey().add_triangles(least_triangles(path));
    std::string bytes = read_file(path, limits::mesh_file_bytes);
    if (bytes.empty()) throw Damage("it is empty");
    std::vector<Triangle> triangles = extension == ".stl"   ? read_stl(path, bytes)
                                      : extension == ".obj" ? read_obj(std::move(bytes))
                                                            : read_ply(bytes);
    if (triangles.empty()) throw Damage("it holds no faces");
    return triangles;
  } catch (const Damage& damage) {
    throw InputError(fmt::format("{}: {}; export it again, best as binary STL of moderate detail",
                                 path.string(), damage.what()));
  }
}

}  // namespace grainpack
