#include "dem/shape/convex_sight.hpp"

#include <numbers>

namespace grainpack {

void clip_chord(Chord& chord, Vec3 normal, double height, Vec3 origin, Vec3 direction) {
  const double room = height - dot(normal, origin);
  const double rate = dot(normal, direction);
  if (rate > 0 && room / rate < chord.leave) chord = {chord.enter, room / rate, normal};
  if (rate < 0) chord.enter = std::max(chord.enter, room / rate);
  if (rate == 0 && room < 0) chord.enter = INFINITY;
}

Chord through_quadric(Vec3 inverse, Vec3 origin, Vec3 direction) {
  const auto scaled = [&](Vec3 v) {
    return Vec3{inverse.x * v.x, inverse.y * v.y, inverse.z * v.z};
  };
  const Vec3 from = scaled(origin);
  const Vec3 along = scaled(direction);
  if (dot(along, along) == 0) return dot(from, from) < 1 ? whole_line : Chord{INFINITY, -INFINITY};
  const double middle = -dot(from, along) / dot(along, along);
  const double squared = (1 - squared_distance(from, -middle * along)) / dot(along, along);
  if (squared <= 0) return {INFINITY, -INFINITY};
  const double leave = middle + std::sqrt(squared);
  return {2 * middle - leave, leave, scaled(from + leave * along)};
}

std::optional<Chord> chord_through(const GrainShape& convex, Vec3 origin, Vec3 direction) {
  const auto [a, b, c] = convex.half_axes;
  Chord chord = whole_line;
  if (convex.kind == ShapeKind::polyhedron) {
    for (const Triangle& face : convex.faces) {
      clip_chord(chord, area_vector(face), dot(area_vector(face), face.a), origin, direction);
      if (chord.enter >= chord.leave) break;
    }
  } else if (convex.kind == ShapeKind::ellipsoid) {
    chord = through_quadric({1 / a, 1 / b, 1 / c}, origin, direction);
  } else {
    chord = through_quadric({1 / a, 1 / a, 0}, origin, direction);
    for (const double end : {-1.0, 1.0}) clip_chord(chord, {0, 0, end}, c, origin, direction);
  }
  for (const double end : {-c, c}) {
    if (convex.kind != ShapeKind::capsule) break;
    const Chord cap = through_quadric({1 / a, 1 / a, 1 / a}, origin - Vec3{0, 0, end}, direction);
    if (chord.enter >= chord.leave) chord = cap;
    chord.enter = std::min(chord.enter, cap.enter);
    if (cap.leave > chord.leave) chord = {chord.enter, cap.leave, cap.normal};
  }
  if (chord.enter >= chord.leave) return std::nullopt;
  return Chord{chord.enter, chord.leave, normalized(chord.normal)};
}

std::vector<Triangle> surface_of(const GrainShape& convex) {
  if (convex.kind == ShapeKind::polyhedron) return convex.faces;
  constexpr int sides = 32;
  constexpr double step = 2 * std::numbers::pi / sides;
  const auto [a, b, c] = convex.half_axes;
  // From the lower pole to the upper: the share of the half axes x and y, and z.
  std::vector<std::pair<double, double>> outline;
  for (int k = -sides / 4; k <= sides / 4; ++k) {
    const double share = std::abs(k) == sides / 4 ? 0 : std::cos(k * step);
    if (convex.kind == ShapeKind::ellipsoid) outline.emplace_back(share, c * std::sin(k * step));
    if (convex.kind != ShapeKind::capsule) continue;
    if (k <= 0) outline.emplace_back(share, a * std::sin(k * step) - c);
    if (k >= 0) outline.emplace_back(share, a * std::sin(k * step) + c);
  }
  if (convex.kind == ShapeKind::cylinder) outline = {{0, -c}, {1, -c}, {1, c}, {0, c}};
  const auto point = [&](std::size_t ring, int side) {
    const auto [share, z] = outline[ring];
    const double angle = side % sides * step;
    return Vec3{share * convex.half_axes.x * std::cos(angle),
                share * convex.half_axes.y * std::sin(angle), z};
  };
  std::vector<Triangle> triangles;
  for (std::size_t ring = 1; ring < outline.size(); ++ring) {
    for (int side = 0; side < sides; ++side) {
      triangles.push_back(
          {point(ring - 1, side), point(ring - 1, side + 1), point(ring, side + 1)});
      triangles.push_back({point(ring - 1, side), point(ring, side + 1), point(ring, side)});
    }
  }
  std::erase_if(triangles,
                [](const Triangle& triangle) { return area_vector(triangle) == Vec3{}; });
  return triangles;
}

}  // namespace grainpack
