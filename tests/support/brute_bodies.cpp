#include "tests/support/brute_bodies.hpp"

#include <functional>
#include <numbers>
#include <utility>

#include "dem/mesh/cavity.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

constexpr double pi = std::numbers::pi;

/// A convex function that is negative inside a solid and nowhere steeper than 1, and its slope.
struct Level {
  double value = -std::numeric_limits<double>::infinity();
  Vec3 slope;
};
using Field = std::function<Level(Vec3)>;

Level higher(const Level& a, const Level& b) { return a.value > b.value ? a : b; }
Vec3 unit(Vec3 v) { return norm(v) > 0 ? (1 / norm(v)) * v : Vec3{1, 0, 0}; }

/// With the volume of the unit sphere, and its centroid at the origin.
struct Solid {
  Field field;
  /// Their hull, swollen by the margin, is the solid or falls short of it by 1e-4 at most.
  std::vector<Vec3> hull;
  double margin = 0;
};

Solid ellipsoid(Vec3 ratios) {
  const Vec3 half = (1 / std::cbrt(ratios.x * ratios.y * ratios.z)) * ratios;
  const double least = std::min({half.x, half.y, half.z});
  Solid solid{[=](Vec3 p) {
    const Vec3 q{p.x / half.x, p.y / half.y, p.z / half.z};
    const Vec3 n = unit(q);
    return Level{least * (norm(q) - 1), least * Vec3{n.x / half.x, n.y / half.y, n.z / half.z}};
  }};
  constexpr int rings = 160;
  for (int ring = 0; ring <= rings; ++ring) {
    const double across = std::sin(pi * ring / rings);
    for (int k = 0; k < 2 * rings; ++k) {
      solid.hull.push_back({half.x * across * std::cos(pi * k / rings),
                            half.y * across * std::sin(pi * k / rings),
                            half.z * std::cos(pi * ring / rings)});
    }
  }
  return solid;
}

Solid capsule(double ratio) {
  const double radius = std::cbrt(1 / (1 + 1.5 * (ratio - 1)));
  const double half = (ratio - 1) * radius;
  return {[=](Vec3 p) {
            p.z -= std::clamp(p.z, -half, half);
            return Level{norm(p) - radius, unit(p)};
          },
          {{0, 0, -half}, {0, 0, half}},
          radius};
}

Solid pellet(double ratio) {
  const double radius = std::cbrt(2 / (3 * ratio));
  Solid solid{[=](Vec3 p) {
    return higher({std::hypot(p.x, p.y) - radius, unit({p.x, p.y, 0})},
                  {std::abs(p.z) - ratio * radius, {0, 0, std::copysign(1, p.z)}});
  }};
  for (int degrees = 0; degrees < 360; ++degrees) {
    for (const double end : {-ratio, ratio})
      solid.hull.push_back(radius *
                           Vec3{std::cos(degrees * pi / 180), std::sin(degrees * pi / 180), end});
  }
  return solid;
}

Field within_planes(const Mesh& faces, Vec3 inside) {
  std::vector<std::pair<Vec3, double>> planes;
  for (const auto& [a, b, c] : faces) {
    const Vec3 across = cross(b - a, c - a);
    if (norm(across) == 0) continue;
    const Vec3 normal = std::copysign(1, dot(across, a - inside)) * unit(across);
    planes.emplace_back(normal, dot(normal, a));
  }
  return [planes](Vec3 p) {
    Level level;
    for (const auto& [normal, offset] : planes)
      level = higher(level, {dot(normal, p) - offset, normal});
    return level;
  };
}

Solid polyhedron(Mesh faces) {
  const Vec3 apex = faces[0].a;
  double volume = 0;
  Vec3 moment;
  for (const auto& [a, b, c] : faces) {
    const double part = std::abs(dot(a - apex, cross(b - apex, c - apex))) / 6;
    volume += part;
    moment = moment + part / 4 * (apex + a + b + c);
  }
  Solid solid;
  for (Triangle& face : faces) {
    for (Vec3* corner : {&face.a, &face.b, &face.c}) {
      *corner = std::cbrt(4 * pi / 3 / volume) * (*corner - (1 / volume) * moment);
      solid.hull.push_back(*corner);
    }
  }
  solid.field = within_planes(faces, {});
  return solid;
}

Solid solid_of(const ShapeDefinition& shape) {
  const std::vector<double>& n = shape.numbers;
  if (shape.name == "ellipsoid") return ellipsoid({n[0], n[1], n[2]});
  if (shape.name == "capsule") return capsule(n[0]);
  if (shape.name == "cylinder") return pellet(n[0]);
  if (shape.name == "cube") return polyhedron(box({}, {1, 1, 1}));
  Mesh faces;
  for (const double* p = n.data(); p < n.data() + n.size(); p += 9)
    faces.push_back({{p[0], p[1], p[2]}, {p[3], p[4], p[5]}, {p[6], p[7], p[8]}});
  return polyhedron(faces);
}

double reach_of(const Solid& solid) {
  double reach = 0;
  for (const Vec3 point : solid.hull) reach = std::max(reach, norm(point));
  return 1.001 * reach + solid.margin;
}

std::array<Vec3, 3> frame_of(const Body& body) {
  return {turned(body.orientation, {1, 0, 0}), turned(body.orientation, {0, 1, 0}),
          turned(body.orientation, {0, 0, 1})};
}

Field placed(const Solid& solid, const Body& body, Vec3 centre) {
  return [&solid, centre, size = body.radius, axes = frame_of(body)](Vec3 p) {
    const Vec3 arm = (1 / size) * (p - centre);
    const Level own = solid.field({dot(arm, axes[0]), dot(arm, axes[1]), dot(arm, axes[2])});
    return Level{size * own.value,
                 own.slope.x * axes[0] + own.slope.y * axes[1] + own.slope.z * axes[2]};
  };
}

/// Twice the least, within a ball about the origin, of the higher of two fields. It is negative if
/// and only if some point lies in both solids. This is the ellipsoid method of Shor and Khachiyan,
/// and it gives up once the answer is sure to be over `enough`.
double parting(const Field& first, const Field& second, double radius, double enough) {
  std::array<Vec3, 3> axes{Vec3{radius, 0, 0}, Vec3{0, radius, 0}, Vec3{0, 0, radius}};
  Vec3 centre;
  double least = INFINITY;
  for (int cut = 0; cut < 2000; ++cut) {
    const auto [value, slope] = higher(first(centre), second(centre));
    least = std::min(least, value);
    const Vec3 seen{dot(slope, axes[0]), dot(slope, axes[1]), dot(slope, axes[2])};
    if (norm(seen) < 1e-11 * radius || 2 * std::min(least, value - norm(seen)) > enough) break;
    const Vec3 along = unit(seen);
    const Vec3 way = along.x * axes[0] + along.y * axes[1] + along.z * axes[2];
    centre = centre - 0.25 * way;
    for (int k = 0; k < 3; ++k)
      axes[k] = std::sqrt(9.0 / 8) * (axes[k] + (std::sqrt(0.5) - 1) * along[k] * way);
  }
  return 2 * least;
}

/// The periodic images of a vector that are shorter than `reach`.
std::vector<Vec3> images_within(const Domain& cell, Vec3 apart, double reach) {
  std::vector<Vec3> images{apart};
  for (int axis = 0; axis < 3; ++axis) {
    const int laps = cell.periodic[axis] ? 2 : 0;
    for (const Vec3 known : std::exchange(images, {})) {
      for (int lap = -laps; lap <= laps; ++lap) {
        Vec3 image = known;
        image[axis] += lap * (cell.high[axis] - cell.low[axis]);
        if (std::abs(image[axis]) < reach) images.push_back(image);
      }
    }
  }
  std::erase_if(images, [&](Vec3 image) { return norm(image) >= reach; });
  return images;
}

double least_clump_gap(const Packing& packing) {
  double least = INFINITY;
  for (std::size_t i = 0; i < packing.grains.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Grain& a = packing.grains[i];
      const Grain& b = packing.grains[j];
      if (packing.body_of[i] == packing.body_of[j]) continue;
      least =
          std::min(least, norm(nearest_image(packing.container.bounds, a.position - b.position)) -
                              a.radius - b.radius);
    }
  }
  return least;
}

/// The facet is given a little thickness, so that a point can lie in it.
double facet_gap(const Solid& solid, const Body& body, const Triangle& wall, double reach) {
  const auto [a, b, c] =
      Triangle{wall.a - body.position, wall.b - body.position, wall.c - body.position};
  const Vec3 across = unit(cross(b - a, c - a));
  const Vec3 middle = (1.0 / 3) * (a + b + c);
  const Vec3 behind = 1e-7 * body.radius * across;
  const Mesh prism{{a, b, c},
                   {a + behind, b + behind, c + behind},
                   {a, b, a + behind},
                   {b, c, b + behind},
                   {c, a, c + behind}};
  return parting(placed(solid, body, {}), within_planes(prism, middle + 0.5 * behind), 2 * reach,
                 0.1 * body.radius);
}

}  // namespace

Vec3 nearest_image(const Domain& cell, Vec3 apart) {
  for (int axis = 0; axis < 3; ++axis) {
    if (cell.periodic[axis])
      apart[axis] = std::remainder(apart[axis], cell.high[axis] - cell.low[axis]);
  }
  return apart;
}

Vec3 turned(const Quaternion& orientation, Vec3 point) {
  const Vec3 axis = unit(orientation.v);
  const double angle = 2 * std::atan2(norm(orientation.v), orientation.w);
  return std::cos(angle) * point + std::sin(angle) * cross(axis, point) +
         (1 - std::cos(angle)) * dot(axis, point) * axis;
}

double least_body_gap(const Packing& packing) {
  if (packing.has_clumps()) return least_clump_gap(packing);
  const Solid solid = solid_of(packing.shapes.at(0)->definition);
  const double reach = reach_of(solid);
  double least = INFINITY;
  for (std::size_t i = 0; i < packing.bodies.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Body& a = packing.bodies[i];
      const Body& b = packing.bodies[j];
      const double span = 1.2 * reach * (a.radius + b.radius);
      for (const Vec3 apart :
           images_within(packing.container.bounds, b.position - a.position, span))
        least =
            std::min(least, parting(placed(solid, a, {}), placed(solid, b, apart), span, least));
    }
  }
  return least;
}

double least_body_wall_gap(const Packing& packing) {
  Packing points{.container = packing.vessel(), .grains = packing.grains};
  const Mesh facets = packing.container.cavity ? packing.container.cavity->walls : Mesh();
  double least = INFINITY;
  if (packing.has_clumps()) {
    for (const Grain& sphere : points.grains)
      least = std::min(least, brute_distance(facets, sphere.position) - sphere.radius);
    return std::min(least, least_wall_gap(points));
  }
  const Solid solid = solid_of(packing.shapes.at(0)->definition);
  const double reach = reach_of(solid);
  const Domain& bounds = packing.container.bounds;
  for (const Body& body : packing.bodies) {
    points.grains.clear();
    const auto [x, y, z] = frame_of(body);
    for (const Vec3 p : solid.hull) {
      Vec3 point = body.position + body.radius * (p.x * x + p.y * y + p.z * z);
      for (int axis = 0; axis < 3; ++axis) {
        if (bounds.periodic[axis]) point[axis] = body.position[axis];
      }
      points.grains.push_back({point, body.radius * solid.margin});
    }
    least = std::min(least, least_wall_gap(points));
    for (const Triangle& facet : facets) {
      if (brute_distance(facet, body.position) < reach * body.radius)
        least = std::min(least, facet_gap(solid, body, facet, reach * body.radius));
    }
  }
  return least;
}

std::vector<Grain> spheres_of(const Packing& packing, Index body) {
  const Vec3 centroid = packing.bodies[body].position;
  std::vector<Grain> spheres;
  for (std::size_t row = 0; row < packing.grains.size(); ++row) {
    const auto& [centre, radius] = packing.grains[row];
    if (packing.body_of[row] == body)
      spheres.push_back(
          {centroid + nearest_image(packing.container.bounds, centre - centroid), radius});
  }
  return spheres;
}

/// Two rings are linked if one passes through the other's disc an odd number of times.
int linked_rings(const Packing& packing) {
  std::vector<std::vector<Grain>> rings;
  rings.reserve(packing.body_count());
  for (Index body = 0; body < packing.body_count(); ++body)
    rings.push_back(spheres_of(packing, body));
  int links = 0;
  for (std::size_t i = 0; i < rings.size(); ++i) {
    const Vec3 middle = packing.bodies[i].position;
    const Vec3 spoke = rings[i][0].position - middle;
    const Vec3 normal = cross(spoke, rings[i][1].position - middle);
    for (std::size_t j = 0; j < i; ++j) {
      const Vec3 other = packing.bodies[j].position;
      const Vec3 shift = nearest_image(packing.container.bounds, other - middle) - other;
      int passes = 0;
      for (std::size_t k = 0; k < rings[j].size(); ++k) {
        const Vec3 from = rings[j][k].position + shift;
        const Vec3 to = rings[j][(k + 1) % rings[j].size()].position + shift;
        const double part = dot(from, normal) / dot(from - to, normal);
        if (part >= 0 && part < 1 && norm(from + part * (to - from)) < norm(spoke)) ++passes;
      }
      links += passes % 2;
    }
  }
  return links;
}

SampledSolid sampled_union(std::span<const Grain> spheres, int dim, int points) {
  Vec3 low = spheres[0].position;
  Vec3 high = low;
  for (const auto& [centre, radius] : spheres) {
    for (int axis = 0; axis < dim; ++axis) {
      low[axis] = std::min(low[axis], centre[axis] - radius);
      high[axis] = std::max(high[axis], centre[axis] + radius);
    }
  }
  const Vec3 extent = high - low;
  const double step = std::max({extent.x, extent.y, extent.z}) / points;
  std::vector<Vec3> inside;
  for (int k = 0; k < points * points * (dim == 3 ? points : 1); ++k) {
    const std::array cell{k % points, k / points % points, k / points / points};
    const Vec3 point =
        low + step * Vec3{cell[0] + 0.5, cell[1] + 0.5, dim == 3 ? cell[2] + 0.5 : 0};
    if (std::ranges::any_of(spheres, [&](const Grain& sphere) {
          return norm(point - sphere.position) < sphere.radius;
        }))
      inside.push_back(point);
  }
  const auto count = static_cast<double>(inside.size());
  SampledSolid solid{count * std::pow(step, dim)};
  for (const Vec3 point : inside) solid.centroid = solid.centroid + (1 / count) * point;
  for (const Vec3 point : inside) {
    const Vec3 arm = point - solid.centroid;
    for (int row = 0; row < 3; ++row) {
      solid.inertia[row] = solid.inertia[row] - arm[row] / count * arm;
      solid.inertia[row][row] += dot(arm, arm) / count;
    }
  }
  return solid;
}

}  // namespace grainpack::test
