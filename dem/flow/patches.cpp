#include "dem/flow/patches.hpp"

#include <fmt/format.h>

#include <numbers>

#include "dem/mesh/cavity.hpp"

namespace grainpack {
namespace {

/// A tube's own axis, or else the one that points up.
int flow_axis(const Container& container) { return container.round_axes() == 2 ? 2 : container.up; }

int round_wall_sides(const Container& container, double grain_radius) {
  // The least shrinking, by 0.1%, leaves a third of that between the grains' facets and the wall.
  const double sag = 3e-4 * grain_radius / (container.bounds.extent().x / 2);
  // A sphere has the square of this in triangles.
  const double most = container.round_axes() == 3 ? 256 : 8192;
  return 4 * static_cast<int>(std::clamp(std::numbers::pi / std::sqrt(2 * sag), 128.0, most) / 4);
}

/// For each opening of a mesh, from 1. The two that lie farthest apart in height are the inlet and
/// the outlet, or in length if the vessel lies on its side.
std::vector<std::string> opening_names(const Container& container) {
  const Cavity& cavity = *container.cavity;
  std::vector<Box> caps(std::ranges::max(cavity.openings));
  for (std::size_t wall = 0; wall < cavity.walls.size(); ++wall) {
    if (cavity.openings[wall] > 0) caps[cavity.openings[wall] - 1].include(cavity.walls[wall]);
  }
  std::vector<std::string> names{"wall"};
  Box centres;
  for (const Box& cap : caps) {
    names.push_back(fmt::format("cap{}", names.size()));
    centres.include(cap.centre());
  }
  const Vec3 spread = centres.extent();
  int axis = container.up;
  if (spread[axis] < 0.01 * norm(spread)) {
    for (const int other : {0, 1, 2}) axis = spread[other] > spread[axis] ? other : axis;
  }
  const auto [first, last] =
      std::ranges::minmax_element(caps, {}, [&](const Box& cap) { return cap.centre()[axis]; });
  names[1 + (last - caps.begin())] = "outlet";
  if (first != last ||
      first->centre()[axis] < Box{cavity.bounds.low, cavity.bounds.high}.centre()[axis])
    names[1 + (first - caps.begin())] = "inlet";
  return names;
}

Patch patch_under(const Container& container, const Triangle& triangle) {
  const Domain& bounds = container.bounds;
  const Box box = box_of(triangle);
  for (int axis = 0; axis < 3; ++axis) {
    // The ends of a closed mesh are flat only to the digits of its file.
    const bool is_end = container.cavity && axis == container.up;
    const double slack = is_end ? 1e-6 * bounds.extent()[axis] : 0;
    if (!is_end && !container.is_flat_across(axis)) continue;
    if (box.high[axis] <= bounds.low[axis] + slack) return face_patch(container, axis, false);
    if (box.low[axis] >= bounds.high[axis] - slack) return face_patch(container, axis, true);
  }
  const Vec3 outward = centroid(triangle) - 0.5 * (bounds.low + bounds.high);
  return {container.kind->has_core && dot(area_vector(triangle), outward) < 0 ? "core" : "wall"};
}

}  // namespace

std::vector<std::vector<Triangle>> obstacle_surfaces(Container container) {
  container.core_diameter = 0;
  std::vector<std::vector<Triangle>> surfaces;
  for (const Obstacle& obstacle : placed_obstacles(container))
    surfaces.push_back(surface_of(obstacle, container.bounds));
  return surfaces;
}

Patch face_patch(const Container& container, int axis, bool high) {
  if (axis == flow_axis(container)) return {high ? "outlet" : "inlet", PatchKind::opening};
  if (!container.bounds.periodic[axis]) return {"wall"};
  return {fmt::format("{}{}", "xyz"[axis], high ? "max" : "min"), PatchKind::periodic};
}

std::vector<Patch> patches_of(const Container& container, double grain_radius) {
  const std::vector<Triangle> triangles =
      boundary(container, round_wall_sides(container, grain_radius));
  const std::vector<std::string> openings =
      container.has_caps() ? opening_names(container) : std::vector<std::string>();
  std::vector<Patch> patches;
  for (std::size_t k = 0; k < triangles.size(); ++k) {
    Patch own{"container"};
    if (container.has_caps()) {
      const int opening = container.cavity->openings[k];
      own = {openings[opening], opening > 0 ? PatchKind::opening : PatchKind::wall};
    } else if (container.dim() == 3) {
      own = patch_under(container, triangles[k]);
    }
    auto patch = std::ranges::find(patches, own.name, &Patch::name);
    if (patch == patches.end()) patch = patches.insert(patch, std::move(own));
    patch->triangles.push_back(triangles[k]);
  }
  std::ranges::stable_sort(patches, {}, &Patch::kind);
  int number = 0;
  for (std::vector<Triangle>& surface : obstacle_surfaces(container))
    patches.push_back({fmt::format("obstacle{}", ++number), PatchKind::wall, std::move(surface)});
  return patches;
}

}  // namespace grainpack
