#include "dem/geometry/walls.hpp"

#include <utility>

namespace grainpack {
namespace {

/// A grain reaches no farther out of a periodic cell than this many periods.
constexpr double image_periods = 0.75;

void add_in_preorder(const BoxTree& tree, int place, std::span<const ObstacleNode> leaves,
                     std::vector<ObstacleNode>& nodes) {
  const TreeNode& node = tree.nodes[place];
  const std::size_t own = nodes.size();
  nodes.emplace_back();
  for (int child = 0; child < 2 && node.count == 0; ++child)
    add_in_preorder(tree, node.first + child, leaves, nodes);
  for (int k = 0; k < node.count; ++k) {
    nodes.push_back(leaves[tree.order[node.first + k]]);
    nodes.back().next = static_cast<int>(nodes.size());
  }
  for (std::size_t child = own + 1; child < nodes.size(); child = nodes[child].next)
    nodes[own].core.include(
        Obstacle{.core = nodes[child].core, .radius = nodes[child].radius}.bounds());
  nodes[own].next = static_cast<int>(nodes.size());
}

/// Of the fixed grains, and of the obstacles that are no meshes.
std::vector<ObstacleNode> obstacle_tree(const Container& container,
                                        std::span<const Obstacle> placed) {
  std::vector<ObstacleNode> leaves;
  for (const Obstacle& obstacle : placed) {
    if (!obstacle.solid) leaves.push_back({obstacle.core, obstacle.radius});
  }
  const FixedGrains* fixed = container.fixed.get();
  for (int k = 0; fixed != nullptr && k < std::ssize(fixed->spheres); ++k) {
    const auto& [centre, radius] = fixed->spheres[k];
    for (const Obstacle& image : images_of({.core = {centre, centre}, .radius = radius},
                                           container.bounds, fixed->reach * Vec3{1, 1, 1}))
      leaves.push_back({image.core, radius, 0, k, static_cast<int>(fixed->batches[k])});
  }
  std::vector<Box> places;
  for (const ObstacleNode& leaf : leaves) {
    Vec3 centre = leaf.core.centre();
    for (int axis = 0; axis < 3; ++axis) {
      if (std::isinf(leaf.core.low[axis])) centre[axis] = container.bounds.low[axis];
    }
    places.push_back({centre, centre});
  }
  std::vector<ObstacleNode> nodes;
  if (!leaves.empty()) add_in_preorder(build_tree(places), 0, leaves, nodes);
  return nodes;
}

}  // namespace

WallBuffers::WallBuffers(lm::Executor& exec, const Container& container)
    : obstacles_(exec), regions_(exec) {
  const Domain& bounds = container.bounds;
  walls_ = {.box = container.filled_bounds(),
            .round_axes = container.round_axes(),
            .centre = 0.5 * (bounds.low + bounds.high),
            .radius = bounds.extent().x / 2};
  if (container.cavity) {
    walls_.mesh = meshes_.emplace_back(exec, *container.cavity).view();
  } else {
    for (int axis = walls_.round_axes; axis < bounds.dim; ++axis) {
      walls_.low_face[axis] = walls_.high_face[axis] = !bounds.periodic[axis];
    }
  }
  const int up = container.up;
  if (walls_.box.high[up] < bounds.high[up]) walls_.high_face[up] = true;
  if (!container.has_obstacles()) return;

  const std::vector<Obstacle> placed = placed_obstacles(container, image_periods);
  obstacles_.assign(obstacle_tree(container, placed));
  walls_.obstacles = std::as_const(obstacles_).view();
  if (container.has_mesh_obstacles()) add_mesh_obstacles(exec, container, placed);
}

void WallBuffers::add_mesh_obstacles(lm::Executor& exec, const Container& container,
                                     std::span<const Obstacle> placed) {
  Cavity all;
  std::vector<MeshRegion> regions;
  if (container.cavity) {
    all.walls = container.cavity->walls;
    regions.push_back({walls_.mesh, {}, false});
  }
  std::map<const Cavity*, CavityView> views;
  for (const Obstacle& obstacle : placed) {
    if (!obstacle.solid) continue;
    const auto [known, is_new] = views.try_emplace(obstacle.solid.get());
    if (is_new) known->second = meshes_.emplace_back(exec, *obstacle.solid).view();
    regions.push_back({known->second, obstacle.shift, true});
    std::ranges::copy(surface_of(obstacle, container.bounds), std::back_inserter(all.walls));
  }
  all.two_sided.resize(all.walls.size());
  arrange_walls(all);
  walls_.mesh = meshes_.emplace_back(exec, all).view();
  regions_.assign(regions);
  walls_.regions = std::as_const(regions_).view();
}

}  // namespace grainpack
