// The shape of grains that are not spheres: a clump of spheres, or a convex body.
//
// A shape has its centroid at the origin, and the volume of a sphere of radius 1, or in 2D the area
// of such a disc. A body is a shape times its equivalent radius, turned and moved.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "dem/mesh/triangle.hpp"
#include "dem/model/grain.hpp"
#include "dem/model/rotation.hpp"

namespace grainpack {

namespace limits {
inline constexpr int clump_spheres = 1000;
/// Each distance looks at every corner.
inline constexpr int convex_corners = 10'000;
/// The radius of a shape's bounding sphere, over that of its smallest sphere or over half its
/// thickness. The pairs of convex bodies grow as the square of this.
inline constexpr double clump_slenderness = 1001;
inline constexpr double convex_slenderness = 101;
}  // namespace limits

/// A shape as it was given. Files hold this, and the rest follows from it.
struct ShapeDefinition {
  /// As in --shape.
  std::string name;
  /// Those after the name. A clump has x, y, z and radius for each sphere, and a convex mesh has
  /// nine coordinates for each triangle.
  std::vector<double> numbers;

  bool operator==(const ShapeDefinition&) const = default;
};

enum class ShapeKind { clump, ellipsoid, capsule, cylinder, polyhedron };

struct GrainShape {
  ShapeDefinition definition;
  ShapeKind kind = ShapeKind::clump;
  int dim = 3;

  /// Of a clump.
  std::vector<Grain> spheres;
  /// Of an ellipsoid. A capsule and a cylinder have their radius twice, and half their shaft.
  Vec3 half_axes;
  /// Of a polyhedron. The faces have their fronts outward.
  std::vector<Vec3> corners;
  std::vector<Triangle> faces;

  /// Takes x, y and z to the principal axes, in the shape's own frame.
  Quaternion principal;
  /// The principal moments of inertia, over the mass.
  Vec3 gyration;
  /// The directions of its thickness, its width and its length, and those three. In 2D, they are
  /// those of its width, its length and z.
  Tensor calipers{};
  Vec3 extents;
  /// Whether a turn about `axis` leaves it as it is.
  bool is_round = false;
  /// The principal axis that differs most from the others, as a rod's or a coin's does.
  Vec3 axis{0, 0, 1};
  double bounding_radius = 1;
  /// The least radius of a clump's spheres, or half the thickness of a convex body.
  double thin_radius = 1;
  /// The size of what bears a contact: the mean of a clump's radii, weighted by their squares.
  double typical_radius = 1;

  bool is_clump() const { return kind == ShapeKind::clump; }
  /// As are the lone spheres in another program's bed of clumps.
  bool is_single_sphere() const { return spheres.size() == 1; }
  /// So compact a body has no hole or hook for another to pass through.
  bool is_stout() const { return bounding_radius < 2 * thin_radius; }
  /// The rows that a body has in a table of grains.
  Index rows() const { return is_clump() ? std::ssize(spheres) : 1; }
  /// What a sieve sorts by.
  double width() const { return extents[dim - 2]; }
  double least_extent() const { return extents.x; }
  /// The point that lies farthest along a direction.
  Vec3 farthest(Vec3 direction) const;
};

/// Null stands for spheres.
using SharedShape = std::shared_ptr<const GrainShape>;

/// Throws InputError with the bare cause.
SharedShape make_shape(const ShapeDefinition& definition, int dim);

ShapeDefinition define_clump(std::span<const Grain> spheres);
ShapeDefinition define_convex(std::span<const Triangle> surface);

/// Spheres that were meant to touch may be so many times as far apart once they are rounded.
inline constexpr double touching_slack = 1.005;

/// The place of a sphere that no chain of touching spheres joins to the first, or 0.
std::size_t find_detached(std::span<const Grain> spheres);

/// Shares of a clump's mass for its spheres, such that as point masses they have its centroid. They
/// are otherwise in proportion to the spheres' volumes.
std::vector<double> mass_shares(const GrainShape& clump);

/// The stress that a bed bears with a typical overlap of some share of its spheres, over that which
/// a bed of single spheres bears. It is 1 for no shape.
double load_factor(const GrainShape* shape);

/// Where two flat or straight parts meet, the point of contact jumps with the least turn, and the
/// forces come to no balance.
inline bool can_be_pressed(const GrainShape& shape) {
  return shape.is_clump() || shape.kind == ShapeKind::ellipsoid;
}

/// About the solid fraction at which a shape jams, over that of spheres.
double jamming_factor(const GrainShape& shape);

}  // namespace grainpack
