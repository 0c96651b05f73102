// The parsers of STL, OBJ and PLY. They are ours because VTK's round coordinates to floats, and
// pass over or crash on damaged files.
#include "dem/files/mesh_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "dem/files/text_file.hpp"
#include "dem/mesh/polygon.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/text.hpp"

namespace grainpack {
namespace {

/// What is wrong with a file. `read_mesh` adds its name and the remedy.
struct Damage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Also knows files whose lines end in a carriage return alone, as those of old Macs do.
class MeshReader : private FileReader {
 public:
  explicit MeshReader(const std::filesystem::path& path)
      : FileReader(path, limits::mesh_file_bytes) {
    // No header has a first line as long as this.
    const std::string_view top = peek(4096);
    returns_end_lines_ = trim(top.substr(0, top.find('\n'))).find('\r') != top.npos;
  }

  using FileReader::ended;
  using FileReader::peek;
  using FileReader::take;

  std::string_view line() {
    if (!returns_end_lines_) return FileReader::line();
    for (std::size_t reach = 256;; reach *= 2) {
      const std::string_view ahead = peek(reach);
      const std::size_t length = std::min(ahead.find_first_of("\r\n"), ahead.size());
      if (length < reach) return take(length + 1).substr(0, length);
    }
  }

 private:
  bool returns_end_lines_ = false;
};

/// What a parser finds. A large file is first parsed only to be counted, which takes next to no
/// memory, so that one past the limit is refused before it is loaded.
struct ParsedMesh {
  bool counting = false;
  Index triangle_count = 0;
  std::vector<Vec3> vertices;
  /// The faces' vertices, from 0, one face after another.
  std::vector<Index> corners;
  std::vector<Index> face_sizes;

  void count_triangles(Index count) {
    if ((triangle_count += count) <= limits::mesh_triangles) return;
    throw Damage(fmt::format("it has more than the limit of {} triangles", limits::mesh_triangles));
  }

  void add_face(Index size) {
    if (size < 3) throw Damage(fmt::format("a face has only {} corners", size));
    count_triangles(size - 2);
    if (!counting) face_sizes.push_back(size);
  }

  /// What is no vertex's number is refused at the end, with those that are too large.
  void add_corner(double vertex) {
    const bool whole = 0 <= vertex && vertex < 0x1p53 && vertex == std::floor(vertex);
    corners.push_back(whole ? static_cast<Index>(vertex) : -1);
  }

  std::vector<Triangle> triangles() const {
    std::vector<Triangle> found;
    found.reserve(triangle_count);
    Polygon face;
    Index next = 0;
    for (const Index size : face_sizes) {
      for (face.clear(); std::ssize(face) < size; ++next) {
        // STL lists no corners, as each has a vertex of its own.
        const Index vertex = corners.empty() ? next : corners[next];
        if (vertex < 0 || vertex >= std::ssize(vertices)) {
          throw Damage(
              fmt::format("a face uses a vertex beyond the {} there are", vertices.size()));
        }
        face.push_back(vertices[vertex]);
        if (!std::isfinite(norm(face.back()))) throw Damage("a coordinate is not a finite number");
      }
      for (const auto& [a, b, c] : triangulate(face)) found.push_back({face[a], face[b], face[c]});
    }
    return found;
  }
};

double take_number(std::string_view word, Index line, std::string_view meaning) {
  if (const std::optional<double> number = to_number(word)) return *number;
  throw Damage(fmt::format("line {} has \"{:.20}\" for a {}", line, word, meaning));
}

Vec3 take_vertex(std::string_view words, Index line) {
  Vec3 vertex;
  for (int axis = 0; axis < 3; ++axis)
    vertex[axis] = take_number(take_word(words), line, "coordinate");
  return vertex;
}

void parse_text_stl(MeshReader& file, ParsedMesh& mesh) {
  std::string last;
  for (Index line = 1; !file.ended(); ++line) {
    std::string_view words = without_byte_order_mark(file.line());
    const std::string keyword = lower_case(take_word(words));
    if (keyword == "vertex" && !mesh.counting) mesh.vertices.push_back(take_vertex(words, line));
    if ((keyword == "facet" || keyword == "endsolid") &&
        mesh.vertices.size() != 3 * mesh.face_sizes.size()) {
      throw Damage(fmt::format("the facet before line {} does not have 3 vertices", line));
    }
    if (keyword == "facet") mesh.add_face(3);
    if (!keyword.empty()) last = keyword;
  }
  if (last != "endsolid") throw Damage("it is cut short: \"endsolid\" is missing");
}

void parse_stl(MeshReader& file, ParsedMesh& mesh) {
  // The header of a binary file ends with the count of triangles. Each is a normal and three
  // corners, as floats, and two spare bytes.
  constexpr std::size_t header_bytes = 84;
  constexpr std::size_t triangle_bytes = 50;
  // It may begin with "solid" too, but its count holds a zero byte.
  const std::string_view header = file.peek(header_bytes);
  if (lower_case(trim(without_byte_order_mark(header))).starts_with("solid") &&
      header.find('\0') == header.npos) {
    return parse_text_stl(file, mesh);
  }
  if (header.size() < header_bytes) throw Damage("it is too short to be STL");
  std::uint32_t stated = 0;
  std::memcpy(&stated, &file.take(header_bytes)[header_bytes - sizeof stated], sizeof stated);
  while (file.peek(triangle_bytes).size() == triangle_bytes) {
    std::array<float, 12> numbers{};
    std::memcpy(numbers.data(), file.take(triangle_bytes).data(), sizeof numbers);
    mesh.add_face(3);
    for (int k = 3; k < 12 && !mesh.counting; k += 3)
      mesh.vertices.push_back({numbers[k], numbers[k + 1], numbers[k + 2]});
  }
  // Programs that write to a stream leave the count at 0.
  if (stated != mesh.triangle_count && (stated != 0 || !file.ended())) {
    throw Damage(fmt::format("it is cut short or not STL: it announces {} triangles and holds {}",
                             stated, mesh.triangle_count));
  }
}

void parse_obj(MeshReader& file, ParsedMesh& mesh) {
  std::string statement;
  for (Index line = 1; !file.ended(); ++line) {
    for (statement = file.line(); statement.ends_with('\\') || statement.ends_with("\\\r");
         ++line) {
      statement[statement.rfind('\\')] = ' ';
      (statement += ' ') += file.line();
    }
    std::string_view words = without_byte_order_mark(statement);
    words = words.substr(0, words.find('#'));
    const std::string_view keyword = take_word(words);
    if (keyword == "v" && !mesh.counting) mesh.vertices.push_back(take_vertex(words, line));
    if (keyword != "f") continue;
    Index size = 0;
    for (auto word = take_word(words); !word.empty(); word = take_word(words), ++size) {
      if (mesh.counting) continue;
      // Vertices count from 1, or back from the last one so far. Textures and normals follow,
      // or a stray comma.
      const double vertex =
          take_number(word.substr(0, word.find_first_not_of("0123456789", 1)), line, "vertex");
      mesh.add_corner(vertex < 0 ? vertex + mesh.vertices.size() : vertex - 1);
    }
    mesh.add_face(size);
  }
}

/// Takes one number after another from the body of a PLY file.
struct PlyNumbers {
  MeshReader& file;
  std::string format;
  /// As text, each item has a line to itself.
  std::string_view words;

  template <class T>
  double take() {
    if (format == "ascii") {
      const std::string_view word = take_word(words);
      if (word.empty() || word.find('\0') != word.npos) throw Damage("it is cut short");
      return to_number(word).value_or(NAN);
    }
    std::array<char, sizeof(T)> bytes{};
    if (file.take(sizeof(T)).copy(bytes.data(), sizeof(T)) < sizeof(T))
      throw Damage("it is cut short");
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
    std::string role = "unused";
  };
  std::string name;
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
  if (trim(numbers.file.line()) != "ply") throw Damage("it does not begin with \"ply\"");
  std::vector<PlyElement> elements;
  while (!numbers.file.ended()) {
    std::string_view words = numbers.file.line();
    const std::string_view keyword = take_word(words);
    if (keyword == "end_header") return elements;
    if (keyword == "format") numbers.format = take_word(words);
    if (keyword == "property" && !elements.empty()) elements.back().add_property(words);
    if (keyword != "element") continue;
    PlyElement element{.name = std::string(take_word(words))};
    element.count = static_cast<Index>(std::clamp(to_number(words).value_or(0), 0.0, 1e15));
    elements.push_back(std::move(element));
  }
  throw Damage("it is cut short: \"end_header\" is missing");
}

void parse_ply_item(const PlyElement& element, PlyNumbers& numbers, ParsedMesh& mesh) {
  if (numbers.format == "ascii") {
    if (numbers.file.ended()) throw Damage("it is cut short");
    numbers.words = numbers.file.line();
  }
  const bool face = element.name == "face";
  if (mesh.counting && !face) return;
  Vec3 vertex;
  for (const PlyElement::Property& property : element.properties) {
    const double length = property.length_type != nullptr ? (numbers.*property.length_type)() : 1;
    if (!(0 <= length && length <= limits::mesh_file_bytes))
      throw Damage(fmt::format("a list is {} long", length));
    const auto count = static_cast<Index>(length);
    const bool corners = face && property.role == "vertex_indices";
    if (corners) mesh.add_face(count);
    if (corners && mesh.counting) return;
    for (Index i = 0; i < count; ++i) {
      const double value = (numbers.*property.type)();
      if (corners) mesh.add_corner(value);
      if (property.role.size() == 1) vertex[property.role[0] - 'x'] = value;
    }
  }
  if (!face) mesh.vertices.push_back(vertex);
}

void parse_ply(MeshReader& file, ParsedMesh& mesh) {
  PlyNumbers numbers{file};
  std::vector<PlyElement> elements = take_ply_header(numbers);
  const std::string_view format = numbers.format;
  if (format != "ascii" && format != "binary_little_endian" && format != "binary_big_endian") {
    throw Damage(fmt::format("its header names the unknown format \"{:.20}\"", format));
  }
  elements.resize(2);
  const PlyElement& vertices = elements[0];
  const PlyElement& faces = elements[1];
  // Each face is at least a triangle, and the header of a binary file tells no more than that.
  ParsedMesh().count_triangles(faces.name == "face" ? faces.count : 0);
  if (mesh.counting && format != "ascii") return;
  const bool as_expected = vertices.name == "vertex" && vertices.has("x") && vertices.has("y") &&
                           vertices.has("z") && faces.name == "face" && faces.has("vertex_indices");
  if (!as_expected && !mesh.counting)
    throw Damage("it does not begin with vertices and then faces");
  for (const PlyElement& element : elements) {
    for (Index i = 0; i < element.count; ++i) parse_ply_item(element, numbers, mesh);
  }
}

}  // namespace

std::vector<Triangle> read_mesh(const std::filesystem::path& path) {
  const std::string extension = lower_case(unpacked_name(path).extension().string());
  if (extension != ".stl" && extension != ".obj" && extension != ".ply") {
    throw InputError(fmt::format("{} does not end in .stl, .obj or .ply; export the mesh as one",
                                 path.string()));
  }
  const auto parse = [&](bool counting) {
    MeshReader file(path);
    if (file.ended()) throw Damage("it is empty");
    ParsedMesh mesh{.counting = counting};
    (extension == ".stl" ? parse_stl : extension == ".obj" ? parse_obj : parse_ply)(file, mesh);
    return mesh;
  };
  try {
    if (known_length(path) > limits::mesh_file_bytes) {
      throw Damage(fmt::format("it is over the limit of {} MiB", limits::mesh_file_bytes >> 20));
    }
    // A triangle takes at least a byte, and gzip packs at most 1032 bytes into one. A pipe has no
    // length, and is read only once.
    const std::int64_t most_bytes = known_length(path) * (unpacked_name(path) == path ? 1 : 1032);
    if (most_bytes > limits::mesh_triangles) parse(true);
    std::vector<Triangle> triangles = parse(false).triangles();
    if (triangles.empty()) throw Damage("it holds no faces");
    return triangles;
  } catch (const Damage& damage) {
    throw InputError(fmt::format("{}: {}; export it again, best as binary STL of moderate detail",
                                 path.string(), damage.what()));
  } catch (const std::bad_alloc&) {
    throw InputError(fmt::format("{} is larger than the free memory", path.string()));
  }
}

std::string stl_facets(const std::vector<Triangle>& triangles) {
  const auto words = [](Vec3 v) { return fmt::format("{} {} {}", v.x, v.y, v.z); };
  std::string text;
  for (const Triangle& t : triangles) {
    text += fmt::format(
        "facet normal {}\nouter loop\nvertex {}\nvertex {}\nvertex {}\nendloop\nendfacet\n",
        words(normalized(area_vector(t))), words(t.a), words(t.b), words(t.c));
  }
  return text;
}

}  // namespace grainpack
