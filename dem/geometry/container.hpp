// The space that grains fill.
//
// Its walls are of three sorts: flat faces of its bounding box, one round wall, and facets. The
// solver, the measures, the pictures and the decks ask only which of these a container has, and
// never for its name. So a new container of such walls is a function that builds it from its
// lengths, and a row of the table in container_kinds.cpp. Obstacles may stand in any of them.
#pragma once

#include <algorithm>
#include <memory>
#include <numbers>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "dem/geometry/obstacle.hpp"

namespace grainpack {

struct ContainerKind {
  /// In files, and as an option, with that option's placeholder and help.
  std::string_view name;
  std::string_view placeholder;
  std::string_view help;
  /// Sets the bounds, and any cavity for the container's `up` and `fill_height`. Throws InputError
  /// with the bare cause. Null for a container that is read from a file.
  void (*build)(Container& container, std::span<const double> lengths) = nullptr;
  /// How many of the leading axes a round wall spans, in 3D.
  int round_axes = 0;
  /// Whether the walls are the facets of a cavity.
  bool faceted = false;
  bool has_core = false;
};

/// The first is the box.
std::span<const ContainerKind> container_kinds();
/// Null if there is none of this name.
const ContainerKind* find_container_kind(std::string_view name);

struct Container {
  const ContainerKind* kind = container_kinds().data();
  /// The bounding box, which fixes the size and place of every kind.
  Domain bounds;
  /// The axis that points up.
  int up = 2;
  /// If set, grains lie only this far above the lowest point, as under a lid.
  std::optional<double> fill_height;
  /// Of a faceted container. It was found with this `up` and `fill_height`.
  std::shared_ptr<const Cavity> cavity;
  /// The inner diameter of an annulus. Its core acts as an obstacle.
  double core_diameter = 0;
  /// Null if there are none. `with_obstacles` sets them.
  std::shared_ptr<const Obstacles> obstacles;
  /// Only a job's container has these. In a packing, they are grains.
  std::shared_ptr<const FixedGrains> fixed;

  int dim() const { return bounds.dim; }
  /// How many of the leading axes the round wall spans: 0, 2 or 3.
  int round_axes() const { return std::min(kind->round_axes, dim()); }
  /// Whether the two ends of an axis are flat faces, or periodic.
  bool is_flat_across(int axis) const { return !kind->faceted && axis >= round_axes(); }
  /// Whether some of its walls close the openings of a mesh.
  bool has_caps() const;
  /// The bounding box of the part that is filled.
  Domain filled_bounds() const;
  bool has_obstacles() const { return obstacles || fixed || core_diameter > 0; }
  bool has_mesh_obstacles() const;
  std::span<const Obstacle> listed_obstacles() const;
  /// The volume (area in 2D) of the part that is filled, without the obstacles, and with them.
  double volume() const;
  double gross_volume() const;
};

/// The share of a disc (2 axes) or ball (3) that lies below a share `height` of its diameter.
LM_HOST_DEVICE inline double round_share_below(double height, int axes) {
  if (axes == 3) return height * height * (3 - 2 * height);
  const double angle = 2 * std::acos(1 - 2 * height);
  return (angle - std::sin(angle)) / (2 * std::numbers::pi);
}

/// The same container in another place. It is not a mesh.
Container moved(Container container, Vec3 shift);
/// The same container with another fill height, or none.
Container filled_to(Container container, std::optional<double> height);
/// The fill height below which the container has this volume, or its whole height if it has less.
double height_for_volume(const Container& container, double volume);

/// All round a container, periodic faces included, with the fronts outward. Triangles that meet
/// share their corners exactly. In 2D they cover the container's area. A mesh's are in the order
/// of its cavity's walls. With 128 sides, a round wall is within 0.02% of its diameter.
std::vector<Triangle> boundary(const Container& container, int sides = 128);

}  // namespace grainpack
