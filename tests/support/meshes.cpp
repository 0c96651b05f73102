#include "tests/support/meshes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <numbers>

namespace grainpack::test {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

template <class Map>
Mesh mapped(Mesh mesh, Map map) {
  for (Triangle& t : mesh) t = {map(t.a), map(t.b), map(t.c)};
  return mesh;
}

template <class T>
void append(std::string& bytes, T value, bool big_endian = false) {
  auto raw = std::bit_cast<std::array<char, sizeof(T)>>(value);
  if (big_endian) std::ranges::reverse(raw);
  bytes.append(raw.data(), raw.size());
}

std::string vertex_lines(const Triangle& t, std::string_view keyword) {
  std::string text;
  for (const Vec3 p : {t.a, t.b, t.c}) text += fmt::format("{}{} {} {}\n", keyword, p.x, p.y, p.z);
  return text;
}

std::string ply_header(const Mesh& mesh, std::string_view format) {
  return fmt::format(
      "ply\nformat {} 1.0\nelement vertex {}\nproperty double x\nproperty double y\n"
      "property double z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
      format, 3 * mesh.size(), mesh.size());
}

}  // namespace

Mesh revolved(const std::vector<Station>& outline, int sides) {
  const auto at = [&](Station station, int side) {
    const double angle = full_turn * (side % sides) / sides;
    return Vec3{station.radius * std::cos(angle), station.radius * std::sin(angle), station.z};
  };
  Mesh mesh;
  for (std::size_t i = 1; i < outline.size(); ++i) {
    const Station from = outline[i - 1];
    const Station to = outline[i];
    for (int side = 0; side < sides; ++side) {
      if (from.radius > 0) mesh.push_back({at(from, side), at(from, side + 1), at(to, side + 1)});
      if (to.radius > 0) mesh.push_back({at(from, side), at(to, side + 1), at(to, side)});
    }
  }
  return mesh;
}

Mesh tube(double radius, double bottom, double top, int sides) {
  return revolved({{radius, bottom}, {radius, top}}, sides);
}

Mesh cylinder(double radius, double bottom, double top, int sides) {
  return revolved({{0, bottom}, {radius, bottom}, {radius, top}, {0, top}}, sides);
}

Mesh sphere(double radius, int sides) {
  std::vector<Station> outline{{0, -radius}};
  for (int i = 1; 2 * i < sides; ++i) {
    const double angle = full_turn * i / sides;
    outline.push_back({radius * std::sin(angle), -radius * std::cos(angle)});
  }
  outline.push_back({0, radius});
  return revolved(outline, sides);
}

Mesh torus(double major, double minor, int sides, int minor_sides) {
  std::vector<Station> outline;
  for (int i = 0; i <= minor_sides; ++i) {
    const double angle = full_turn * (i % minor_sides) / minor_sides;
    outline.push_back({major + minor * std::cos(angle), minor * std::sin(angle)});
  }
  return revolved(outline, sides);
}

Mesh plate(Vec3 corner, Vec3 along, Vec3 across) {
  const Vec3 opposite = corner + along + across;
  return {{corner, corner + along, opposite}, {corner, opposite, corner + across}};
}

Mesh open_box(Vec3 low, Vec3 high) {
  const Vec3 x{high.x - low.x, 0, 0};
  const Vec3 y{0, high.y - low.y, 0};
  const Vec3 z{0, 0, high.z - low.z};
  return joined({plate(low, y, x), plate(low, x, z), plate(low + y, z, x), plate(low, z, y),
                 plate(low + x, y, z)});
}

Mesh box(Vec3 low, Vec3 high) {
  return joined({open_box(low, high),
                 plate({low.x, low.y, high.z}, {high.x - low.x, 0, 0}, {0, high.y - low.y, 0})});
}

double revolved_volume(const std::vector<Station>& outline, int sides) {
  double sum = 0;
  for (std::size_t i = 1; i < outline.size(); ++i) {
    const double r = outline[i - 1].radius;
    const double s = outline[i].radius;
    sum += (outline[i].z - outline[i - 1].z) * (r * r + r * s + s * s) / 3;
  }
  return std::abs(sum) * sides * std::sin(full_turn / sides) / 2;
}

bool in_revolved(const std::vector<Station>& outline, int sides, Vec3 point) {
  const double step = full_turn / sides;
  const double off_middle = std::fmod(std::atan2(point.y, point.x) + full_turn, step) - step / 2;
  const double radius = std::hypot(point.x, point.y) * std::cos(off_middle) / std::cos(step / 2);
  bool inside = false;
  for (std::size_t i = 1; i < outline.size(); ++i) {
    const Station from = outline[i - 1];
    const Station to = outline[i];
    if ((from.z < point.z) == (to.z < point.z)) continue;
    inside ^= radius < std::lerp(from.radius, to.radius, (point.z - from.z) / (to.z - from.z));
  }
  return inside;
}

Mesh joined(const std::vector<Mesh>& parts) {
  Mesh mesh;
  for (const Mesh& part : parts) mesh.insert(mesh.end(), part.begin(), part.end());
  return mesh;
}

Mesh moved(Mesh mesh, Vec3 shift) {
  return mapped(std::move(mesh), [&](Vec3 p) { return p + shift; });
}

Vec3 rotated(Vec3 point, Vec3 axis, double angle) {
  const Vec3 unit = normalized(axis);
  const Vec3 along = dot(point, unit) * unit;
  return along + std::cos(angle) * (point - along) + std::sin(angle) * cross(unit, point);
}

Mesh rotated(Mesh mesh, Vec3 axis, double angle) {
  return mapped(std::move(mesh), [&](Vec3 p) { return rotated(p, axis, angle); });
}

Mesh inside_out(Mesh mesh) {
  for (Triangle& t : mesh) t = flipped(t);
  return mesh;
}

std::string ascii_stl(const Mesh& mesh) {
  std::string text = "solid part\n";
  for (const Triangle& t : mesh) {
    text += "facet normal 0 0 0\nouter loop\n" + vertex_lines(t, "vertex ") + "endloop\nendfacet\n";
  }
  return text + "endsolid part\n";
}

std::string binary_stl(const Mesh& mesh, std::string header) {
  std::string bytes = std::move(header);
  bytes.resize(80, ' ');
  append(bytes, static_cast<std::uint32_t>(mesh.size()));
  for (const Triangle& t : mesh) {
    for (const Vec3 p : {Vec3{}, t.a, t.b, t.c}) {
      for (int axis = 0; axis < 3; ++axis) append(bytes, static_cast<float>(p[axis]));
    }
    append(bytes, std::uint16_t{0});
  }
  return bytes;
}

std::string obj(const Mesh& mesh) {
  std::string text;
  for (const Triangle& t : mesh) text += vertex_lines(t, "v ");
  for (std::size_t i = 0; i < 3 * mesh.size(); i += 3) {
    text += fmt::format("f {} {} {}\n", i + 1, i + 2, i + 3);
  }
  return text;
}

std::string ascii_ply(const Mesh& mesh) {
  std::string text = ply_header(mesh, "ascii");
  for (const Triangle& t : mesh) text += vertex_lines(t, "");
  for (std::size_t i = 0; i < 3 * mesh.size(); i += 3) {
    text += fmt::format("3 {} {} {}\n", i, i + 1, i + 2);
  }
  return text;
}

std::string binary_ply(const Mesh& mesh, bool big_endian) {
  std::string bytes = ply_header(mesh, big_endian ? "binary_big_endian" : "binary_little_endian");
  for (const Triangle& t : mesh) {
    for (int i = 0; i < 9; ++i) append(bytes, t[i / 3][i % 3], big_endian);
  }
  for (std::int32_t vertex = 0; vertex < 3 * std::ssize(mesh); ++vertex) {
    if (vertex % 3 == 0) append(bytes, std::uint8_t{3});
    append(bytes, vertex, big_endian);
  }
  return bytes;
}

double brute_distance(const Triangle& triangle, Vec3 point) {
  double least = std::numeric_limits<double>::infinity();
  for (int i = 0; i < 3; ++i) {
    const Vec3 edge = triangle[(i + 1) % 3] - triangle[i];
    const Vec3 offset = point - triangle[i];
    const double share = edge == Vec3{} ? 0 : dot(offset, edge) / dot(edge, edge);
    least = std::min(least, norm(offset - std::clamp(share, 0.0, 1.0) * edge));
  }
  // The normal equations for the nearest point a + s u + t v of the plane.
  const Vec3 u = triangle.b - triangle.a;
  const Vec3 v = triangle.c - triangle.a;
  const Vec3 w = point - triangle.a;
  const double determinant = dot(u, u) * dot(v, v) - dot(u, v) * dot(u, v);
  if (determinant <= 0) return least;
  const double s = (dot(v, v) * dot(u, w) - dot(u, v) * dot(v, w)) / determinant;
  const double t = (dot(u, u) * dot(v, w) - dot(u, v) * dot(u, w)) / determinant;
  return s >= 0 && t >= 0 && s + t <= 1 ? std::min(least, norm(w - s * u - t * v)) : least;
}

double brute_distance(const Mesh& mesh, Vec3 point) {
  double least = std::numeric_limits<double>::infinity();
  for (const Triangle& triangle : mesh) least = std::min(least, brute_distance(triangle, point));
  return least;
}

}  // namespace grainpack::test
