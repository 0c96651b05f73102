#include <fmt/format.h>

#include "dem/files/mesh_file.hpp"
#include "dem/mesh/cavity.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/text.hpp"
#include "dem/options/read_job.hpp"
#include "dem/options/values.hpp"

namespace grainpack {
namespace {

std::vector<Obstacle> mesh_obstacles(const Settings& settings, const Setting& one, int dim,
                                     Unit unit) {
  if (!one.path().has_extension() ||
      (one.text().find(':') != std::string::npos && !exists(one.path()))) {
    one.refuse(
        "give sphere:D,X,Y,Z, cylinder:D,X,Y, box:X0,Y0,Z0,X1,Y1,Z1, or an STL, OBJ or PLY file");
  }
  if (dim == 2) one.refuse("a mesh is 3D");
  std::vector<Triangle> triangles = read_mesh_in(settings, one.path(), unit);
  std::vector<Obstacle> parts;
  try {
    for (Cavity& solid : find_solids(std::move(triangles)))
      parts.push_back(make_obstacle(std::make_shared<const Cavity>(std::move(solid))));
  } catch (const InputError& error) {
    one.refuse(error.what());
  }
  return parts;
}

/// Each part of a mesh is an obstacle of its own.
std::vector<Obstacle> obstacles_in(const Settings& settings, const Setting& one, int dim,
                                   Unit unit) {
  const std::optional<ObstacleKind> kind = obstacle_kind(one.text());
  if (!kind) return mesh_obstacles(settings, one, dim, unit);
  std::vector<double> numbers;
  for (const std::string_view part :
       split(std::string_view(one.text()).substr(one.text().find(':') + 1), ','))
    numbers.push_back(coordinate_in(one, part, unit));
  try {
    return {make_obstacle(*kind, numbers, dim)};
  } catch (const InputError& error) {
    one.refuse(error.what());
  }
}

bool lies_outside(const Obstacle& obstacle, const Domain& bounds) {
  const auto [low, high] = obstacle.bounds();
  for (int axis = 0; axis < bounds.dim; ++axis) {
    if (!bounds.periodic[axis] &&
        (high[axis] <= bounds.low[axis] || low[axis] >= bounds.high[axis]))
      return true;
  }
  return false;
}

}  // namespace

std::optional<ObstacleKind> obstacle_kind(std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto* name = std::ranges::find(obstacle_names, lower_case(trim(text.substr(0, colon))));
  const auto kind = static_cast<ObstacleKind>(name - obstacle_names.begin());
  if (colon == std::string_view::npos || kind >= ObstacleKind::mesh) return std::nullopt;
  return kind;
}

void read_obstacles(const Settings& settings, Job& job, const Warn& warn) {
  const Setting* all = settings.find("obstacle");
  if (all == nullptr) return;
  const Domain& bounds = job.container.bounds;
  std::vector<Obstacle> obstacles(job.container.listed_obstacles().begin(),
                                  job.container.listed_obstacles().end());
  for (const std::string& text : all->values) {
    const Setting one{{text}, all->origin, all->folder};
    if (job.fit == Fit::all_lengths) one.refuse("it needs a container, such as --box X,Y,Z");
    bool is_outside = true;
    for (const Obstacle& part : obstacles_in(settings, one, bounds.dim, job.unit)) {
      if (job.fit != Fit::none && (part.kind != ObstacleKind::cylinder || bounds.dim == 2)) {
        one.refuse(
            "it would not follow a length that is auto, as only a cylinder in 3D does; give that "
            "length");
      }
      obstacles.push_back(moved(part, Vec3{} - job.origin));
      is_outside = is_outside && lies_outside(obstacles.back(), bounds);
    }
    if (is_outside) {
      warn(fmt::format("{} {} lies outside the container; check the units, and where that stands",
                       one.origin, text));
    }
  }
  try {
    job.container = with_obstacles(job.container, std::move(obstacles));
    // What is left below this is the rounding of the volumes.
    if (job.container.volume() < 1e-7 * job.container.gross_volume())
      throw InputError("no room is left in the container; check the units");
  } catch (const InputError& error) {
    if (all->values.size() == 1) all->refuse(error.what());
    throw InputError(fmt::format("{}: {}", all->origin, error.what()));
  }
}

}  // namespace grainpack
