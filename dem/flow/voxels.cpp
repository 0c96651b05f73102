// A line along x meets a convex solid in one chord, so each solid is painted as runs of bytes.
#include "dem/flow/voxels.hpp"

#include <cstring>

#include "dem/geometry/periodic_images.hpp"
#include "dem/job/bodies.hpp"
#include "dem/mesh/cavity_view.hpp"
#include "dem/shape/convex_sight.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

/// A thread paints so many layers at a time. Those of a grid of 512 by 512 fit its cache.
constexpr Index layers_per_slab = 4;

/// The first of some voxels along an axis, and the one after the last.
using VoxelRange = std::pair<Index, Index>;

/// Some layers of the grid, across its last axis.
class VoxelSlab {
 public:
  VoxelSlab(const VoxelGrid& grid, int dim, VoxelRange layers, std::uint8_t* labels)
      : grid_(grid), dim_(dim), layers_(std::move(layers)), labels_(labels) {}

  /// Those whose centres lie between two coordinates, which may be infinite.
  static VoxelRange between(const VoxelGrid& grid, int axis, double from, double to) {
    const auto next = [&](double at) {
      const double place = (at - grid.origin[axis]) / grid.spacing[axis] + 0.5;
      return static_cast<Index>(std::clamp(place, 0.0, grid.counts[axis]));
    };
    return {next(from), next(to)};
  }

  /// Calls `visit(point, fill)` for each line of voxels along x that meets a box. The point lies
  /// on the line, at x = 0, and `fill(from, to, label)` paints the line between two x.
  template <class Visit>
  void for_each_line(const Box& box, const Visit& visit) const {
    const auto [first_y, end_y] = within(box, 1);
    const auto [first_z, end_z] = within(box, 2);
    const auto width = static_cast<Index>(grid_.counts.x);
    const auto depth = static_cast<Index>(grid_.counts.y);
    for (Index k = first_z; k < end_z; ++k) {
      for (Index j = first_y; j < end_y; ++j) {
        std::uint8_t* line = labels_ + (k * depth + j) * width;
        visit(Vec3{0, centre(1, j), dim_ == 3 ? centre(2, k) : 0},
              [&](double from, double to, std::uint8_t label) {
                const auto [first, end] = between(grid_, 0, from, to);
                if (first < end) std::memset(line + first, label, end - first);
              });
      }
    }
  }

 private:
  double centre(int axis, Index place) const {
    return grid_.origin[axis] + (static_cast<double>(place) + 0.5) * grid_.spacing[axis];
  }

  VoxelRange within(const Box& box, int axis) const {
    if (axis >= dim_) return {0, 1};
    const VoxelRange all = between(grid_, axis, box.low[axis], box.high[axis]);
    if (axis < dim_ - 1) return all;
    return {std::max(all.first, layers_.first), std::min(all.second, layers_.second)};
  }

  const VoxelGrid& grid_;
  int dim_;
  VoxelRange layers_;
  std::uint8_t* labels_;
};

constexpr Box all_space{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};

/// The points within `radius` of a box: a sphere, a cylinder, or the box itself.
void paint_rounded_box(const VoxelSlab& slab, const Box& core, double radius, std::uint8_t label) {
  const Vec3 margin{radius, radius, radius};
  slab.for_each_line({core.low - margin, core.high + margin}, [&](Vec3 point, const auto& fill) {
    const double dy = point.y - std::clamp(point.y, core.low.y, core.high.y);
    const double dz = point.z - std::clamp(point.z, core.low.z, core.high.z);
    const double squared = radius * radius - dy * dy - dz * dz;
    if (squared >= 0)
      fill(core.low.x - std::sqrt(squared), core.high.x + std::sqrt(squared), label);
  });
}

/// A row of the packing, or one of its periodic images.
struct PlacedRow {
  Index row;
  Vec3 centre;
};

Box bounds_of_row(const Packing& packing, const PlacedRow& placed) {
  Vec3 below;
  Vec3 above;
  for (int axis = 0; axis < 3; ++axis) {
    below[axis] = reach_along(packing, placed.row, -1 * unit_vector(axis));
    above[axis] = reach_along(packing, placed.row, unit_vector(axis));
  }
  return {placed.centre - below, placed.centre + above};
}

/// Its faces are turned once, and not each line, which takes half the time.
void paint_polyhedron(const VoxelSlab& slab, const Body& body, const GrainShape& shape, Vec3 centre,
                      const Box& bounds, std::uint8_t label) {
  std::vector<std::pair<Vec3, double>> planes;
  for (const Triangle& face : shape.faces) {
    const Vec3 front = area_vector(face);
    const std::pair plane(rotate(body.orientation, front), body.radius * dot(front, face.a));
    if (planes.empty() || planes.back() != plane) planes.push_back(plane);
  }
  slab.for_each_line(bounds, [&](Vec3 point, const auto& fill) {
    const Vec3 origin{0, point.y - centre.y, point.z - centre.z};
    Chord chord = whole_line;
    for (const auto& [normal, height] : planes) {
      clip_chord(chord, normal, height, origin, unit_vector(0));
      if (chord.enter >= chord.leave) return;
    }
    fill(centre.x + chord.enter, centre.x + chord.leave, label);
  });
}

void paint_row(const VoxelSlab& slab, const Packing& packing, const PlacedRow& placed) {
  const Vec3 centre = placed.centre;
  const double radius = packing.grains[placed.row].radius;
  const auto label = static_cast<std::uint8_t>(packing.species_of(placed.row));
  if (!packing.is_convex()) return paint_rounded_box(slab, {centre, centre}, radius, label);
  const Body& body = packing.bodies[placed.row];
  const GrainShape& shape = packing.shape_of(body);
  const Box bounds = bounds_of_row(packing, placed);
  if (shape.kind == ShapeKind::polyhedron)
    return paint_polyhedron(slab, body, shape, centre, bounds, label);
  const Tensor to_own = axes_of(inverse(body.orientation));
  slab.for_each_line(bounds, [&](Vec3 point, const auto& fill) {
    const Vec3 from =
        (point.y - centre.y) / radius * to_own[1] + (point.z - centre.z) / radius * to_own[2];
    if (const auto chord = chord_through(shape, from, to_own[0]))
      fill(centre.x + radius * chord->enter, centre.x + radius * chord->leave, label);
  });
}

void paint_beyond_round_wall(const VoxelSlab& slab, const Container& container) {
  const Vec3 centre = 0.5 * (container.bounds.low + container.bounds.high);
  const double radius = container.bounds.extent().x / 2;
  slab.for_each_line(all_space, [&](Vec3 point, const auto& fill) {
    const Vec3 out{0, point.y - centre.y, container.round_axes() == 3 ? point.z - centre.z : 0};
    const double half = std::sqrt(std::max(radius * radius - dot(out, out), 0.0));
    fill(-infinity, centre.x - half, VoxelLabel::outside);
    fill(centre.x + half, infinity, VoxelLabel::outside);
  });
}

/// In rising order, the ends of a cavity and every x between them at which a line may pass a wall.
/// One too many does no harm, so near misses count too, as at a crack or an edge.
std::vector<double> wall_crossings(const Cavity& cavity, Vec3 point) {
  const double slack = 2 * cavity.margin + 1e-9 * norm(cavity.bounds.extent());
  const double limit = slack * slack;
  std::vector<double> crossings{cavity.bounds.low.x, cavity.bounds.high.x};
  const Box line{{-infinity, point.y, point.z}, {infinity, point.y, point.z}};
  walk_near(view_of(cavity.nodes), line, limit, [&](int place) {
    const Triangle& wall = cavity.walls[place];
    Triangle shadow = wall;
    shadow.a.x = shadow.b.x = shadow.c.x = 0;
    if (squared_distance(closest_point(shadow, point), point) > limit) return;
    const Box box = box_of(wall);
    const Vec3 normal = area_vector(wall);
    if (thinner_than(shadow, slack)) {
      crossings.insert(crossings.end(), {box.low.x, box.high.x});
    } else {
      crossings.push_back(
          std::clamp(dot(normal, wall.a - point) / normal.x, box.low.x, box.high.x));
    }
  });
  std::ranges::sort(crossings);
  return crossings;
}

/// What lies outside a vessel, or inside a solid.
void paint_mesh(const VoxelSlab& slab, const Cavity& cavity, Vec3 shift, bool is_solid) {
  const Box bounds{cavity.bounds.low + shift, cavity.bounds.high + shift};
  slab.for_each_line(is_solid ? bounds : all_space, [&](Vec3 point, const auto& fill) {
    Vec3 probe{0, point.y - shift.y, point.z - shift.z};
    const std::vector<double> crossings = wall_crossings(cavity, probe);
    for (std::size_t k = 1; k < crossings.size(); ++k) {
      probe.x = (crossings[k - 1] + crossings[k]) / 2;
      if (view(cavity).contains(probe) == is_solid)
        fill(crossings[k - 1] + shift.x, crossings[k] + shift.x, VoxelLabel::outside);
    }
  });
}

void paint_container(const VoxelSlab& slab, const Container& container,
                     std::span<const Obstacle> obstacles) {
  if (container.round_axes() > 0) paint_beyond_round_wall(slab, container);
  if (container.cavity) paint_mesh(slab, *container.cavity, {}, false);
  for (const Obstacle& obstacle : obstacles) {
    if (obstacle.solid) {
      paint_mesh(slab, *obstacle.solid, obstacle.shift, true);
    } else {
      paint_rounded_box(slab, obstacle.core, obstacle.radius, VoxelLabel::outside);
    }
  }
}

}  // namespace

VoxelGrid voxel_grid(const Domain& box, double voxel_size) {
  VoxelGrid grid{box.low, {voxel_size, voxel_size, voxel_size}, {1, 1, 1}};
  for (int axis = 0; axis < box.dim; ++axis) {
    const double length = box.extent()[axis];
    // A centre that falls on the far wall is left out, whichever way it is rounded.
    grid.counts[axis] = std::max(std::round(length / voxel_size - 1e-6), 1.0);
    if (box.periodic[axis]) grid.spacing[axis] = length / grid.counts[axis];
  }
  return grid;
}

std::vector<std::uint8_t> voxelize(const Packing& packing, const VoxelGrid& grid, int threads) {
  const Container& container = packing.container;
  const int across = container.dim() - 1;
  const auto layers = static_cast<Index>(grid.counts[across]);
  std::vector<std::vector<PlacedRow>> rows_of_slab(lm::divide_up(layers, layers_per_slab));
  for (Index row = 0; row < packing.count(); ++row) {
    const Vec3 centre = packing.grains[row].position;
    const Box box = bounds_of_row(packing, {row, centre});
    for_each_image(box, container.bounds, [&](Vec3 shift) {
      const auto [first, end] =
          VoxelSlab::between(grid, across, (box.low + shift)[across], (box.high + shift)[across]);
      for (Index slab = first / layers_per_slab; first < end && slab * layers_per_slab < end;
           ++slab)
        rows_of_slab[slab].push_back({row, centre + shift});
    });
  }
  const std::vector<Obstacle> obstacles = placed_obstacles(container);
  std::vector<std::uint8_t> labels(static_cast<std::size_t>(grid.size()), VoxelLabel::pore);
  lm::for_each_chunk(
      threads, layers,
      [&](Index chunk, Index first, Index end) {
        const VoxelSlab slab(grid, container.dim(), {first, end}, labels.data());
        for (const PlacedRow& placed : rows_of_slab[chunk]) paint_row(slab, packing, placed);
        paint_container(slab, container, obstacles);
      },
      layers_per_slab);
  return labels;
}

}  // namespace grainpack
