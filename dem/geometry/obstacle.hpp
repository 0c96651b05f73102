// Solids that stand in a container, and that grains keep out of.
//
// A sphere, a cylinder and a box are all the points within some radius of an axis-aligned box, so
// one formula gives the distance to each. A mesh has its own triangles.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>

#include "dem/mesh/box_tree.hpp"
#include "dem/model/grain.hpp"

namespace grainpack {

struct Cavity;
struct Container;

enum class ObstacleKind { sphere, cylinder, box, mesh };
inline constexpr std::array<std::string_view, 4> obstacle_names{"sphere", "cylinder", "box",
                                                                "mesh"};

struct Obstacle {
  ObstacleKind kind = ObstacleKind::sphere;
  /// Endless along z for a cylinder, and in 2D. A mesh's is its bounding box.
  Box core;
  double radius = 0;
  /// Of a mesh: its material, which stands this far from where its triangles are.
  std::shared_ptr<const Cavity> solid;
  Vec3 shift;

  std::string_view name() const { return obstacle_names.at(static_cast<int>(kind)); }
  Box bounds() const {
    const Vec3 margin{radius, radius, radius};
    return {core.low - margin, core.high + margin};
  }
  bool operator==(const Obstacle& other) const {
    return core.low == other.core.low && core.high == other.core.high && radius == other.radius &&
           solid == other.solid;
  }
};

/// From the numbers of `--obstacle`. Throws InputError with the bare cause.
Obstacle make_obstacle(ObstacleKind kind, std::span<const double> numbers, int dim);
Obstacle make_obstacle(std::shared_ptr<const Cavity> solid);
/// The inverse. A mesh has nine for each triangle, with their fronts outward.
std::vector<double> numbers_of(const Obstacle& obstacle, int dim);

Obstacle moved(Obstacle obstacle, Vec3 shift);

/// The obstacles of a container, which its copies share.
struct Obstacles {
  std::vector<Obstacle> list;

  /// A volume takes long to find where obstacles cross, and is asked for at many fill heights. So
  /// each is kept, by the obstacle's place and the part of its bounds that is filled.
  mutable std::map<std::array<double, 7>, double> volumes;
  mutable std::mutex guard;
};

/// Grains that stay. While a bed is made round them, they are obstacles with a material.
struct FixedGrains {
  std::vector<Grain> spheres;
  /// Of each sphere, among those of the job.
  std::vector<std::uint32_t> batches;
  /// A sphere of equal volume for each grain.
  std::vector<Grain> bodies;
  /// How far beyond a periodic face a moving grain may touch them.
  double reach = 0;
};

/// The container with these in place of its own, which is also due after a change to its walls.
/// Throws InputError with the bare cause.
Container with_obstacles(Container container, std::vector<Obstacle> obstacles);

/// All that a grain can meet: the core of an annulus, and then each obstacle with those of its
/// periodic images that lie within so many periods of the cell.
std::vector<Obstacle> placed_obstacles(const Container& container, double periods = 0);

/// The periodic images that come within a distance of the cell.
std::vector<Obstacle> images_of(const Obstacle& obstacle, const Domain& cell, Vec3 distance);

/// What they and any fixed grains take of the part that is filled.
double obstacle_volume(const Container& container);
/// Roughly, of their surfaces in the container.
double obstacle_area(const Container& container);

/// Closed, and with the fronts outward. What is endless ends at `within`. A round one has its
/// corners on its surface.
std::vector<Triangle> surface_of(const Obstacle& obstacle, const Domain& within, int sides = 48);

}  // namespace grainpack
