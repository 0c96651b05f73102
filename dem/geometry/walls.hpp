// A container's walls, as kernels see them.
#pragma once

#include <limits>

#include "dem/geometry/container.hpp"
#include "dem/geometry/obstacle_tree.hpp"
#include "dem/mesh/cavity_view.hpp"

namespace grainpack {

/// Tells walls apart: the low and the high face of each axis, the round wall, and then the facets.
/// Obstacles count downwards, by their places in their tree.
struct WallId {
  static constexpr int none = -1;
  static constexpr int face(int axis, bool high) { return 2 * axis + (high ? 1 : 0); }
  static constexpr int round = 6;
  static constexpr int facet(int triangle) { return 7 + triangle; }
  static constexpr int obstacle(int place) { return -2 - place; }
  static constexpr int place_of_obstacle(int wall) { return -2 - wall; }
  static constexpr bool is_obstacle(int wall) { return wall < none; }
  /// The axis across which a wall faces another. The round wall faces itself, across the first.
  static constexpr int axis_across(int wall) { return wall < round ? wall / 2 : 0; }
};

struct WallContact {
  int wall;
  /// From the grain's centre. Negative beyond a flat or round wall.
  double distance;
  /// Points into the container.
  Vec3 normal;
  /// The farthest that a centre can get from this wall and from the one opposite.
  double room;
};

/// The nearest places at which a mesh faces a point. A flat wall gives one, however it is cut into
/// triangles, and a corner gives one per side. This serves to count contacts and to find overlaps.
/// Forces need `FacetShares`, as a place comes and goes here while it still overlaps.
class MeshContacts {
 public:
  static constexpr int capacity = 6;

  /// `offset` leads from the point to a triangle's closest point.
  LM_HOST_DEVICE void add(Vec3 offset, int triangle = 0) {
    for (int k = 0; k < count_; ++k) {
      if (hides(offsets_[k], offset)) return;
    }
    int kept = 0;
    int farthest = 0;
    for (int k = 0; k < count_; ++k) {
      if (hides(offset, offsets_[k])) continue;
      offsets_[kept] = offsets_[k];
      triangles_[kept] = triangles_[k];
      if (nearer(offsets_[farthest], offsets_[kept])) farthest = kept;
      ++kept;
    }
    count_ = kept;
    if (count_ == capacity && !nearer(offset, offsets_[farthest])) return;
    const int slot = count_ < capacity ? count_++ : farthest;
    offsets_[slot] = offset;
    triangles_[slot] = triangle;
  }

  LM_HOST_DEVICE int count() const { return count_; }
  LM_HOST_DEVICE Vec3 offset(int k) const { return offsets_[k]; }
  LM_HOST_DEVICE int triangle(int k) const { return triangles_[k]; }

 private:
  LM_HOST_DEVICE static bool nearer(Vec3 a, Vec3 b) { return dot(a, a) < dot(b, b); }

  /// Whether b lies behind the wall's tangent plane at a. That plane is taken as a very flat
  /// funnel, so that rounding and the facets of a smooth wall add no contacts.
  LM_HOST_DEVICE static bool hides(Vec3 a, Vec3 b) {
    constexpr double slope = 0.02;
    const Vec3 between = b - a;
    const double squared = dot(a, a);
    if (nearer(b, a)) return false;
    return dot(between, between) <= 1e-6 * squared ||
           dot(between, a) >= -slope * std::sqrt(squared * dot(between, between));
  }

  std::array<Vec3, capacity> offsets_;
  std::array<int, capacity> triangles_;
  int count_ = 0;
};

/// A vessel that grains stay in, or a solid that they keep out of.
struct MeshRegion {
  CavityView cavity;
  Vec3 shift;
  bool is_solid;
};

struct Walls {
  static constexpr int most_facet_contacts = 8;
  static constexpr int round_wall_springs = 3;

  /// The bounding box of the part that is filled.
  Domain box;
  /// Which of its faces are walls.
  std::array<bool, 3> low_face{};
  std::array<bool, 3> high_face{};
  /// A round wall spans this many of the leading axes.
  int round_axes = 0;
  Vec3 centre;
  double radius = 0;
  /// All triangles, the obstacles' too. If there are such, `regions` tell inside from outside.
  CavityView mesh;
  View<const MeshRegion> regions;
  View<const ObstacleNode> obstacles;

  LM_HOST_DEVICE bool has_mesh() const { return mesh.walls.size > 0; }

  /// Null unless this wall is a fixed grain.
  LM_HOST_DEVICE const ObstacleNode* fixed_grain(int wall) const {
    if (!WallId::is_obstacle(wall)) return nullptr;
    const ObstacleNode& node = obstacles[WallId::place_of_obstacle(wall)];
    return node.grain >= 0 ? &node : nullptr;
  }

  /// Whether a point lies on the grains' side of all triangles.
  LM_HOST_DEVICE bool meshes_hold(Vec3 point) const {
    if (regions.size == 0) return !has_mesh() || mesh.contains(point);
    for (Index k = 0; k < regions.size; ++k) {
      if (regions[k].cavity.contains(point - regions[k].shift) == regions[k].is_solid) return false;
    }
    return true;
  }

  /// The most contacts that `for_each_near` gives, or springs that a linear model needs.
  LM_HOST_DEVICE int most_contacts() const {
    int count = (round_axes > 0 ? round_wall_springs : 0) + (has_mesh() ? most_facet_contacts : 0);
    for (int axis = 0; axis < 3; ++axis) count += int{low_face[axis]} + int{high_face[axis]};
    return count + (obstacles.size > 0 ? NearObstacles::capacity : 0);
  }

  /// As `for_each_near`, without the mesh.
  template <class Visit>
  LM_HOST_DEVICE void for_each_plain_wall(Vec3 point, double reach, Visit visit) const {
    for (int axis = 0; axis < 3; ++axis) {
      const double room = (box.high[axis] - box.low[axis]) / 2;
      const double above = point[axis] - box.low[axis];
      const double below = box.high[axis] - point[axis];
      if (low_face[axis] && above <= reach)
        visit(WallContact{WallId::face(axis, false), above, unit_vector(axis), room});
      if (high_face[axis] && below <= reach)
        visit(WallContact{WallId::face(axis, true), below, -1 * unit_vector(axis), room});
    }
    if (round_axes > 0) {
      Vec3 inward = centre - point;
      if (round_axes == 2) inward.z = 0;
      const double out = norm(inward);
      if (radius - out <= reach) {
        visit(WallContact{WallId::round, radius - out,
                          out > 0 ? (1 / out) * inward : unit_vector(0), radius});
      }
    }
    if (obstacles.size == 0) return;
    const NearObstacles near(obstacles, point, reach);
    for (int k = 0; k < near.count(); ++k) {
      WallContact contact{.wall = WallId::obstacle(near[k]), .room = infinity};
      contact.distance = obstacles[near[k]].distance_from(point, contact.normal);
      visit(contact);
    }
  }

  /// Calls `visit(contact)` for each wall within `reach` of a point. The nearest is always met.
  template <class Visit>
  LM_HOST_DEVICE void for_each_near(Vec3 point, double reach, Visit visit) const {
    for_each_plain_wall(point, reach, visit);
    if (has_mesh()) for_each_facet(point, reach, visit);
  }

  /// As `for_each_near`, for the mesh alone.
  template <class Visit>
  LM_HOST_DEVICE void for_each_facet(Vec3 point, double reach, Visit visit) const {
    MeshContacts contacts;
    mesh.for_each_near(
        point, reach, [&](Vec3 closest, int triangle) { contacts.add(closest - point, triangle); });
    for (int k = 0; k < contacts.count(); ++k) {
      const double distance = norm(contacts.offset(k));
      visit(WallContact{WallId::facet(contacts.triangle(k)), distance,
                        (distance > 0 ? -1 / distance : 0) * contacts.offset(k),
                        std::numeric_limits<double>::infinity()});
    }
  }

  /// `step`, or less where that could take a centre through the mesh, which has no inside and
  /// outside for a residual to tell apart.
  LM_HOST_DEVICE double safe_step(Vec3 point, double step) const {
    if (!has_mesh()) return step;
    const double half = mesh.distance(point, 2 * step) / 2;
    // A centre that is pressed on and on against the mesh stops well before rounding matters.
    return half > 1e-3 * step ? half : 0;
  }
};

/// A container's walls in an executor's memory. The fill height counts as a lid.
class WallBuffers {
 public:
  WallBuffers(lm::Executor& exec, const Container& container);

  const Walls& view() const { return walls_; }

 private:
  void add_mesh_obstacles(lm::Executor& exec, const Container& container,
                          std::span<const Obstacle> placed);

  std::vector<CavityBuffers> meshes_;
  lm::Buffer<ObstacleNode> obstacles_;
  lm::Buffer<MeshRegion> regions_;
  Walls walls_;
};

}  // namespace grainpack
