#include "dem/shape/grain_shape.hpp"

#include <fmt/format.h>

#include "dem/mesh/disjoint_sets.hpp"
#include "dem/model/errors.hpp"
#include "dem/shape/calipers.hpp"
#include "dem/shape/convex_body.hpp"
#include "dem/shape/moments.hpp"
#include "dem/shape/polyhedron.hpp"

namespace grainpack {
namespace {

using Numbers = std::span<const double>;

void expect(bool holds, const std::string& cause) {
  if (!holds) throw InputError(cause);
}

/// The factor that gives a solid the volume of the unit sphere.
double unit_factor(double volume, int dim) {
  return std::pow(grain_volume(2, dim) / volume, 1.0 / dim);
}

void set_inertia(GrainShape& shape, const Moments& moments, double factor) {
  // Above the error of the moments, so that a symmetric shape keeps its own axes.
  constexpr double tolerance = 1e-5;
  const Eigensystem inertia = eigensystem(moments.inertia(), tolerance);
  shape.principal = inertia.frame;
  shape.gyration = factor * factor * inertia.values;
  const Vec3& g = inertia.values;
  int odd = shape.dim == 2 ? (g.y < g.x - tolerance * g.z ? 1 : 0) : 2;
  const auto likeness = [&](int axis) { return std::abs(g[(axis + 1) % 3] - g[(axis + 2) % 3]); };
  for (int axis = 0; axis < 2 && shape.dim == 3; ++axis) {
    if (likeness(axis) < likeness(odd) - tolerance * g.z) odd = axis;
  }
  shape.axis = rotate(shape.principal, unit_vector(odd));
}

void take_spheres(GrainShape& shape, std::vector<Grain> spheres) {
  expect(!spheres.empty(), "it has no spheres");
  expect(
      std::ssize(spheres) <= limits::clump_spheres,
      fmt::format("it has {} spheres, and the limit is {}", spheres.size(), limits::clump_spheres));
  // Any scale will do, so the squares of its lengths must be kept from overflowing.
  const Grain first = spheres.front();
  for (std::size_t k = 0; k < spheres.size(); ++k) {
    Grain& sphere = spheres[k];
    expect(sphere.radius > 0, fmt::format("the radius of sphere {} is not above 0", k + 1));
    sphere = {(1 / first.radius) * (sphere.position - first.position),
              sphere.radius / first.radius};
    expect(norm(sphere.position) + sphere.radius + 1 / sphere.radius < 1e50,
           fmt::format("sphere {} is out of all proportion to the first", k + 1));
    if (shape.dim == 3) continue;
    expect(std::abs(sphere.position.z) < 1e-6, "in 2D, all its spheres must have the same z");
    sphere.position.z = 0;
  }
  const std::size_t detached = find_detached(spheres);
  expect(detached == 0,
         fmt::format("it is in pieces: no chain of touching spheres joins sphere {} to the first; "
                     "check that the sizes are radii, in the unit of the centres",
                     detached + 1));

  const Moments moments = moments_of_union(spheres, shape.dim);
  const double factor = unit_factor(moments.volume, shape.dim);
  set_inertia(shape, moments, factor);
  shape.bounding_radius = 0;
  shape.thin_radius = INFINITY;
  double squares = 0;
  double cubes = 0;
  for (Grain& sphere : spheres) {
    sphere = {factor * (sphere.position - moments.centroid()), factor * sphere.radius};
    shape.bounding_radius = std::max(shape.bounding_radius, norm(sphere.position) + sphere.radius);
    shape.thin_radius = std::min(shape.thin_radius, sphere.radius);
    squares += sphere.radius * sphere.radius;
    cubes += sphere.radius * sphere.radius * sphere.radius;
  }
  shape.typical_radius = cubes / squares;
  // Six digits in a file bend a row of spheres by less.
  constexpr double straightness = 1e-4;
  shape.is_round =
      shape.dim == 3 && std::ranges::all_of(spheres, [&](const Grain& sphere) {
        return norm(cross(sphere.position, shape.axis)) < straightness * shape.bounding_radius;
      });
  shape.spheres = std::move(spheres);
}

/// Along z, or along x in 2D. The spacing is in diameters.
void take_row(GrainShape& shape, int count, double spacing) {
  std::vector<Grain> spheres(count);
  for (int k = 0; k < count; ++k)
    spheres[k] = {2 * k * spacing * unit_vector(shape.dim == 3 ? 2 : 0), 1};
  take_spheres(shape, std::move(spheres));
}

void make_dimer(GrainShape& shape, Numbers numbers) {
  expect(numbers.size() == 1 && numbers[0] > 1 && numbers[0] <= 2,
         "write dimer:RATIO, with a length over width above 1 and at most 2");
  take_row(shape, 2, numbers[0] - 1);
}

void make_rod(GrainShape& shape, Numbers numbers) {
  expect((numbers.size() == 1 || numbers.size() == 2) && numbers[0] >= 2 &&
             numbers[0] <= limits::clump_spheres && numbers[0] == std::floor(numbers[0]),
         fmt::format("write rod:COUNT[,SPACING], with 2 to {} spheres", limits::clump_spheres));
  const double spacing = numbers.size() == 2 ? numbers[1] : 1;
  expect(spacing > 0 && spacing <= 1,
         "the spacing is in diameters of its spheres, and must be above 0 and at most 1, or they "
         "would not touch");
  take_row(shape, static_cast<int>(numbers[0]), spacing);
}

void make_clump(GrainShape& shape, Numbers numbers) {
  expect(numbers.size() % 4 == 0, "a sphere has x, y, z and a radius");
  std::vector<Grain> spheres;
  for (std::size_t k = 0; k < numbers.size(); k += 4)
    spheres.push_back({{numbers[k], numbers[k + 1], numbers[k + 2]}, numbers[k + 3]});
  take_spheres(shape, std::move(spheres));
}

/// From the mean squares of the coordinates.
Vec3 gyration_of(Vec3 squares) {
  return {squares.y + squares.z, squares.z + squares.x, squares.x + squares.y};
}

void make_ellipsoid(GrainShape& shape, Numbers numbers) {
  expect(numbers.size() == 3 && std::ranges::min(numbers) > 0,
         "write ellipsoid:A,B,C, with three lengths above 0 in any scale");
  shape.kind = ShapeKind::ellipsoid;
  const Vec3 given = (1 / std::ranges::max(numbers)) * Vec3{numbers[0], numbers[1], numbers[2]};
  const auto [a, b, c] = shape.half_axes = (1 / std::cbrt(given.x * given.y * given.z)) * given;
  shape.gyration = gyration_of({a * a / 5, b * b / 5, c * c / 5});
  shape.bounding_radius = std::max({a, b, c});
  const Vec3 likeness{std::abs(b - c), std::abs(c - a), std::abs(a - b)};
  shape.axis = unit_vector(likeness.z <= std::min(likeness.x, likeness.y) ? 2
                           : likeness.x <= likeness.y                     ? 0
                                                                          : 1);
  shape.is_round = a == b || b == c || c == a;
}

void make_capsule(GrainShape& shape, Numbers numbers) {
  expect(numbers.size() == 1 && numbers[0] >= 1,
         "write capsule:RATIO, with a whole length over width of 1 or more");
  shape.kind = ShapeKind::capsule;
  shape.is_round = true;
  // For a radius of 1, and over pi.
  const double h = numbers[0] - 1;
  const double volume = 2 * h + 4.0 / 3;
  const double across = (h / 2 + 4.0 / 15) / volume;
  const double along = (2 * h * h * h / 3 + 4 * h * h / 3 + h + 4.0 / 15) / volume;
  const double radius = unit_factor(std::numbers::pi * volume, 3);
  shape.half_axes = radius * Vec3{1, 1, h};
  shape.gyration = radius * radius * gyration_of({across, across, along});
  shape.bounding_radius = radius * (1 + h);
}

void make_cylinder(GrainShape& shape, Numbers numbers) {
  expect(numbers.size() == 1 && numbers[0] > 0,
         "write cylinder:RATIO, with a length over width above 0");
  shape.kind = ShapeKind::cylinder;
  shape.is_round = true;
  const double h = numbers[0];
  const double radius = unit_factor(2 * std::numbers::pi * h, 3);
  shape.half_axes = radius * Vec3{1, 1, h};
  shape.gyration = radius * radius * gyration_of({0.25, 0.25, h * h / 3});
  shape.bounding_radius = radius * std::hypot(1.0, h);
}

void take_surface(GrainShape& shape, std::vector<Triangle> triangles) {
  shape.kind = ShapeKind::polyhedron;
  Polyhedron body = convex_polyhedron(std::move(triangles));
  const auto move = [&](Vec3 origin, double factor) {
    const auto moved = [&](Vec3 point) { return factor * (point - origin); };
    for (Vec3& corner : body.corners) corner = moved(corner);
    for (Triangle& face : body.faces) face = {moved(face.a), moved(face.b), moved(face.c)};
  };
  // Moments about a far origin would lose their digits.
  move(body.corners.front(), 1);
  const Moments moments = moments_of_surface(body.faces);
  const double factor = unit_factor(moments.volume, 3);
  set_inertia(shape, moments, factor);
  move(moments.centroid(), factor);
  shape.bounding_radius =
      norm(std::ranges::max(body.corners, {}, [](Vec3 v) { return dot(v, v); }));
  shape.corners = std::move(body.corners);
  shape.faces = std::move(body.faces);
}

void make_cube(GrainShape& shape, Numbers numbers) {
  expect(numbers.empty(), "write cube, with no numbers");
  take_surface(shape, cube_surface());
}

void make_convex(GrainShape& shape, Numbers numbers) {
  expect(!numbers.empty() && numbers.size() % 9 == 0, "it has no whole triangles");
  const auto corner = [&](std::size_t k) {
    return Vec3{numbers[k], numbers[k + 1], numbers[k + 2]};
  };
  std::vector<Triangle> triangles;
  for (std::size_t k = 0; k < numbers.size(); k += 9)
    triangles.push_back({corner(k), corner(k + 3), corner(k + 6)});
  take_surface(shape, std::move(triangles));
}

struct ShapeMaker {
  std::string_view name;
  void (*make)(GrainShape&, Numbers);
  bool is_clump = false;
};

constexpr std::array shape_makers{
    ShapeMaker{"dimer", make_dimer, true}, ShapeMaker{"rod", make_rod, true},
    ShapeMaker{"clump", make_clump, true}, ShapeMaker{"ellipsoid", make_ellipsoid},
    ShapeMaker{"capsule", make_capsule},   ShapeMaker{"cylinder", make_cylinder},
    ShapeMaker{"cube", make_cube},         ShapeMaker{"convex", make_convex}};

}  // namespace

Vec3 GrainShape::farthest(Vec3 direction) const {
  const Vec3 unit = normalized(direction);
  if (!is_clump()) {
    const ConvexCore core = core_of(*this);
    return core.support(unit) + core.margin() * unit;
  }
  const Grain& sphere = *std::ranges::max_element(
      spheres, {}, [&](const Grain& each) { return dot(each.position, unit) + each.radius; });
  return sphere.position + sphere.radius * unit;
}

SharedShape make_shape(const ShapeDefinition& definition, int dim) {
  const auto* maker = std::ranges::find(shape_makers, definition.name, &ShapeMaker::name);
  expect(maker != shape_makers.end(),
         "the shapes are sphere, dimer:RATIO, rod:COUNT[,SPACING], clump:FILE, ellipsoid:A,B,C, "
         "capsule:RATIO, cylinder:RATIO, cube and convex:MESH");
  expect(maker->is_clump || dim == 3,
         "convex shapes are 3D; in 2D, use a clump, such as rod:4,0.25");
  GrainShape shape{.definition = definition, .dim = dim};
  maker->make(shape, definition.numbers);
  shape.calipers = caliper_axes(shape);
  for (int axis = 0; axis < 3; ++axis)
    shape.extents[axis] = extent_along(shape, shape.calipers[axis]);
  if (!shape.is_clump()) shape.typical_radius = shape.thin_radius = shape.least_extent() / 2;
  const double limit = shape.is_clump() ? limits::clump_slenderness : limits::convex_slenderness;
  expect(shape.bounding_radius <= limit * shape.thin_radius,
         fmt::format("it is over {:g} times as long as {}, which is the limit", limit - 1,
                     shape.is_clump() ? "its smallest sphere" : "it is thick"));
  return std::make_shared<const GrainShape>(std::move(shape));
}

ShapeDefinition define_clump(std::span<const Grain> spheres) {
  ShapeDefinition definition{"clump"};
  for (const auto& [centre, radius] : spheres)
    definition.numbers.insert(definition.numbers.end(), {centre.x, centre.y, centre.z, radius});
  return definition;
}

ShapeDefinition define_convex(std::span<const Triangle> surface) {
  ShapeDefinition definition{"convex"};
  for (const auto& [a, b, c] : surface) {
    definition.numbers.insert(definition.numbers.end(),
                              {a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z});
  }
  return definition;
}

std::size_t find_detached(std::span<const Grain> spheres) {
  DisjointSets pieces(spheres.size());
  for (int i = 0; i < std::ssize(spheres); ++i) {
    for (int j = 0; j < i; ++j) {
      if (norm(spheres[i].position - spheres[j].position) <=
          touching_slack * (spheres[i].radius + spheres[j].radius))
        pieces.join(i, j);
    }
  }
  for (int i = 0; i < std::ssize(spheres); ++i) {
    if (pieces.find(i) != 0) return i;
  }
  return 0;
}

/// The volumes are tilted by the exponential of a linear function, which Newton's method finds. The
/// centroid of a union of spheres lies among their centres, so there is one.
std::vector<double> mass_shares(const GrainShape& clump) {
  constexpr int steps = 40;
  std::vector<double> shares;
  shares.reserve(clump.spheres.size());
  for (const Grain& sphere : clump.spheres) shares.push_back(grain_volume(2 * sphere.radius, 3));
  for (int step = 0;; ++step) {
    Moments points;
    for (std::size_t k = 0; k < shares.size(); ++k) {
      points.volume += shares[k];
      points.first = points.first + shares[k] * clump.spheres[k].position;
      add_outer(points.second, shares[k], clump.spheres[k].position);
    }
    for (double& share : shares) share /= points.volume;
    if (step == steps || norm(points.centroid()) < 1e-12) return shares;
    add_outer(points.second, -points.volume, points.centroid());
    const Eigensystem spread = eigensystem(points.second);
    Vec3 tilt = rotate(inverse(spread.frame), points.first);
    for (int axis = 0; axis < 3; ++axis)
      tilt[axis] =
          spread.values[axis] > 1e-9 * points.volume ? -tilt[axis] / spread.values[axis] : 0;
    tilt = (1 / std::max(1.0, norm(tilt) * clump.bounding_radius)) * rotate(spread.frame, tilt);
    for (std::size_t k = 0; k < shares.size(); ++k)
      shares[k] *= std::exp(dot(tilt, clump.spheres[k].position));
  }
}

/// A body that can turn has about twice the contacts, and its spheres are smaller than it is.
double load_factor(const GrainShape* shape) {
  if (shape == nullptr) return 1;
  return (shape->dim == 3 ? 1.8 : 1.5) * shape->typical_radius * shape->typical_radius;
}

/// Slender bodies jam with about ten contacts, and so at a solid fraction that falls with their
/// excluded volume (Philipse, 1996). Those that are nearly spheres pack more densely than spheres.
double jamming_factor(const GrainShape& shape) {
  const auto [a, b, c] = 0.5 * shape.extents;
  const double lead = 1 + (shape.bounding_radius - 1) * (shape.dim == 3 ? 0.8 : 0.3);
  if (shape.dim == 2) return std::min({lead, 1.03, 6 / (4.6 + (a * a + b * b) / 2)});
  const double excluded = 2 + 2 * (a * b + b * c + c * a) * std::sqrt((a * a + b * b + c * c) / 3);
  return std::min({lead, 1.105, 16.2 / (excluded + 7)});
}

}  // namespace grainpack
