#include "dem/flow/grain_shells.hpp"

#include <functional>
#include <numbers>

#include "dem/flow/sphere_union.hpp"
#include "dem/shape/moments.hpp"

namespace grainpack {
namespace {

std::vector<Triangle> icosahedron() {
  // Whole numbers in the golden ratio, so that both faces at an edge find the same points on it.
  constexpr double small = 610;
  constexpr double large = 987;
  std::array<Vec3, 12> corners;
  for (int k = 0; k < 12; ++k) {
    corners[k] = (k % 2 == 0 ? small : -small) * unit_vector(k / 4) +
                 (k % 4 < 2 ? large : -large) * unit_vector((k / 4 + 1) % 3);
  }
  const auto is_edge = [](Vec3 from, Vec3 to) { return norm(to - from) < 3 * small; };
  std::vector<Triangle> faces;
  for (int a = 0; a < 12; ++a) {
    for (int b = 0; b < a; ++b) {
      for (int c = 0; c < b; ++c) {
        const Triangle face{corners[a], corners[b], corners[c]};
        if (is_edge(face.a, face.b) && is_edge(face.b, face.c) && is_edge(face.c, face.a))
          faces.push_back(dot(area_vector(face), face.a) > 0 ? face : flipped(face));
      }
    }
  }
  return faces;
}

Shell geodesic_ellipsoid(Vec3 half_axes, int frequency) {
  // Without it, the spheres of a lattice would meet each other and the periodic faces in vertices.
  const Quaternion tilt = unit_quaternion({1, {0.13, 0.29, 0.37}});
  std::vector<Triangle> triangles;
  for (const Triangle& face : icosahedron()) {
    const auto point = [&](int i, int j) {
      const Vec3 unit =
          rotate(tilt, normalized((frequency - i - j) * face.a + i * face.b + j * face.c));
      return Vec3{half_axes.x * unit.x, half_axes.y * unit.y, half_axes.z * unit.z};
    };
    for (int i = 0; i < frequency; ++i) {
      for (int j = 0; i + j < frequency; ++j) {
        triangles.push_back({point(i, j), point(i + 1, j), point(i, j + 1)});
        if (i + j + 1 < frequency)
          triangles.push_back({point(i + 1, j), point(i + 1, j + 1), point(i, j + 1)});
      }
    }
  }
  return welded(triangles);
}

/// A cylinder or a capsule.
Shell turned_rod(const GrainShape& rod, int frequency) {
  const double radius = rod.half_axes.x;
  const double shaft = rod.half_axes.z;
  const int sides = 6 * frequency;
  const auto ring = [&](double share, double z) {
    std::vector<Vec3> points;
    for (int side = 0; side < sides; ++side) {
      const double angle = 2 * std::numbers::pi * side / sides;
      points.push_back({share * radius * std::cos(angle), share * radius * std::sin(angle), z});
    }
    return points;
  };
  if (rod.kind == ShapeKind::cylinder)
    return lofted({0, 0, -shaft}, {ring(1, -shaft), ring(1, shaft)}, {0, 0, shaft});
  const int steps = (sides + 3) / 4;
  std::vector<std::vector<Vec3>> rings;
  for (int k = 1 - steps; k < steps; ++k) {
    const double angle = std::numbers::pi / 2 * k / steps;
    if (k <= 0) rings.push_back(ring(std::cos(angle), radius * std::sin(angle) - shaft));
    if (k > 0 || (k == 0 && shaft > 0))
      rings.push_back(ring(std::cos(angle), radius * std::sin(angle) + shaft));
  }
  return lofted({0, 0, -shaft - radius}, rings, {0, 0, shaft + radius});
}

/// Facets whose corners lie on a curved surface cut some of it off. So each vertex moves away from
/// its centre of curvature, by one share of that distance, until the volume is made up.
Shell inflated(Shell shell, double volume, const std::function<Vec3(Vec3)>& centre_of) {
  std::vector<Vec3> radii;
  radii.reserve(shell.vertices.size());
  for (const Vec3 vertex : shell.vertices) radii.push_back(vertex - centre_of(vertex));
  // Newton's method, from an error of at most 40%.
  for (int steps = 0; steps < 5; ++steps) {
    double rate = 0;
    for (const Shell::Face& face : shell.faces)
      rate +=
          dot(area_vector(shell.triangle(face)), radii[face[0]] + radii[face[1]] + radii[face[2]]) /
          3;
    const double share = (volume - shell.volume()) / rate;
    for (std::size_t k = 0; k < radii.size(); ++k)
      shell.vertices[k] = shell.vertices[k] + share * radii[k];
  }
  return shell;
}

Shell clump_shell(const GrainShape& clump, Faceting faceting, double shrink) {
  std::vector<Grain> spheres = clump.spheres;
  for (Grain& sphere : spheres) sphere.radius *= 1 - shrink;
  const SphereUnion solid(spheres);
  // The grid follows the small spheres, but not a few specks, which would multiply its cells.
  const double radius =
      std::clamp(2 * clump.thin_radius, clump.typical_radius / 2, clump.typical_radius);
  const double step = 0.9 * (1 - shrink) * radius / faceting.frequency;
  return inflated(solid.shell(step, faceting.sag()), moments_of_union(spheres, 3).volume,
                  [&](Vec3 vertex) { return solid.nearest(vertex).sphere->position; });
}

Shell convex_shell(const GrainShape* shape, int frequency) {
  constexpr double volume = grain_volume(2, 3);
  if (shape == nullptr || shape->is_clump() || shape->kind == ShapeKind::ellipsoid) {
    const Vec3 half_axes = shape == nullptr || shape->is_clump() ? Vec3{1, 1, 1} : shape->half_axes;
    return inflated(geodesic_ellipsoid(half_axes, frequency), volume, [](Vec3) { return Vec3{}; });
  }
  if (shape->kind == ShapeKind::polyhedron) return welded(shape->faces);
  return inflated(turned_rod(*shape, frequency), volume, [&](Vec3 vertex) {
    return Vec3{0, 0, std::clamp(vertex.z, -shape->half_axes.z, shape->half_axes.z)};
  });
}

}  // namespace

Shell grain_shell(const GrainShape* shape, Faceting faceting, double shrink) {
  if (shape != nullptr && shape->spheres.size() > 1) return clump_shell(*shape, faceting, shrink);
  Shell shell = convex_shell(shape, faceting.frequency);
  for (Vec3& vertex : shell.vertices) vertex = (1 - shrink) * vertex;
  return shell;
}

}  // namespace grainpack
