#include "dem/view/picture/scene.hpp"

#include "dem/contact/friction.hpp"
#include "dem/geometry/periodic_images.hpp"
#include "dem/job/bodies.hpp"
#include "dem/measure/loaded_contacts.hpp"

namespace grainpack {
namespace {

/// The middle of the bed, or that of its only obstacle, so that a cut lays the obstacle bare.
Vec3 default_cut_point(const PictureScene& scene) {
  const Container& container = scene.packing.container;
  const Box bounds{container.bounds.low, container.bounds.high};
  Box centres;
  for (const Grain& grain : scene.packing.grains) centres.include(grain.position);
  Vec3 point = bounds.centre();
  for (int axis = 0; axis < 3; ++axis) {
    // A bed may fill only a part of its container.
    if (centres.extent()[axis] < 0.75 * bounds.extent()[axis] &&
        (axis >= container.round_axes() || axis == container.up))
      point[axis] = centres.centre()[axis];
  }
  if (container.listed_obstacles().size() != 1 || container.core_diameter > 0 ||
      scene.obstacles.empty())
    return point;
  const Box solid = common(scene.obstacles.front().bounds(), bounds);
  if (scene.is_section()) return solid.centre();
  for (int axis = 0; axis < 3; ++axis) {
    // A corner only grows, until it takes three quarters of what does not run through the bed.
    const double side = scene.cut_side[axis];
    const double past = solid.centre()[axis] - side * solid.extent()[axis] / 4;
    if (solid.extent()[axis] < bounds.extent()[axis] && side * (past - point[axis]) < 0)
      point[axis] = past;
  }
  return point;
}

void set_cut(PictureScene& scene, const PictureOptions& options) {
  const Camera& camera = scene.camera;
  const bool is_oblique =
      !camera.looks_along(0) && !camera.looks_along(1) && !camera.looks_along(2);
  const CutAway cut = options.cut.value_or(
      CutAway{is_oblique && !options.force_chains ? CutAway::Kind::corner : CutAway::Kind::none});
  scene.cut = cut.kind;
  scene.cut_axis = cut.axis;
  if (cut.kind == CutAway::Kind::none) return;
  for (int axis = 0; axis < 3; ++axis) {
    if (!scene.is_section() || axis == cut.axis)
      scene.cut_side[axis] = camera.toward[axis] < 0 ? -1 : 1;
  }
  scene.cut_point = default_cut_point(scene);
  const double low = scene.packing.container.bounds.low[cut.axis];
  const double high = scene.packing.container.bounds.high[cut.axis];
  if (cut.share) scene.cut_point[cut.axis] = low + *cut.share * (high - low);
  if (!cut.place) return;
  scene.cut_point[cut.axis] = *cut.place;
  scene.cut_misses = *cut.place <= low || *cut.place >= high;
  if (scene.cut_misses) scene.cut = CutAway::Kind::none;
}

/// Calls `visit(shift)` for a ball, and for those of its images that the scene shows.
template <class Visit>
void for_shown_images(const PictureScene& scene, Vec3 centre, double reach, const Visit& visit) {
  if (!scene.ends_at_periods) return visit(Vec3{});
  const Vec3 around{reach, reach, reach};
  for_each_image({centre - around, centre + around}, scene.packing.container.bounds, visit);
}

/// The spheres of a clump stay together across a periodic face.
Vec3 unwrapped_centre(const Packing& packing, Index row) {
  return packing.whole(packing.body_place(row)).position + arm_of(packing, row);
}

void place_grains(PictureScene& scene) {
  const Packing& packing = scene.packing;
  const double per_radius = packing.is_convex() ? packing.shapes.front()->bounding_radius : 1;
  scene.grains.reserve(packing.count());
  for (std::uint32_t row = 0; row < packing.count(); ++row) {
    const Vec3 centre = unwrapped_centre(packing, row);
    const double reach = per_radius * packing.grains[row].radius;
    for_shown_images(scene, centre, reach,
                     [&](Vec3 shift) { scene.grains.push_back({centre + shift, reach, row}); });
  }
}

void place_links(PictureScene& scene, const PackingReport& report) {
  const Packing& packing = scene.packing;
  const std::vector<LoadedContact> contacts =
      loaded_contacts(packing, report.material, report.threads);
  double mean = 0;
  for (const LoadedContact& contact : contacts) mean += contact.push / contacts.size();
  const auto add = [&](Index row, const LoadedContact& contact, double sense) {
    const Vec3 from = packing.whole(packing.body_place(row)).position;
    const Vec3 to = unwrapped_centre(packing, row) -
                    sense * lever_arm(packing.grains[row].radius, contact.overlap) * contact.normal;
    for_shown_images(scene, from, norm(to - from), [&](Vec3 shift) {
      const double depth = scene.depth_in_cut(to + shift);
      if (scene.is_section() ? std::abs(depth) < scene.typical_radius
                             : scene.cut == CutAway::Kind::none || depth > 0)
        scene.links.push_back({from + shift, to + shift, contact.push});
    });
  };
  for (const LoadedContact& contact : contacts) {
    // In depth, the many weak contacts would hide the chains. A lattice's are all at the mean.
    if (scene.is_solid() && contact.push < (1 - 1e-6) * mean) continue;
    add(contact.first, contact, 1);
    if (!contact.at_wall) add(contact.second, contact, -1);
  }
  for (const ChainLink& link : scene.links)
    scene.largest_force = std::max(scene.largest_force, link.force);
  // Over a typical grain's radius. Wider links would hide the grains where all forces are alike.
  constexpr double widest_link = 0.5;
  constexpr double widest_mean_link = 0.13;
  scene.link_radius_per_force =
      scene.typical_radius * std::min(widest_link / scene.largest_force, widest_mean_link / mean);
}

void set_frame(PictureScene& scene) {
  const Packing& packing = scene.packing;
  for (const Segment& line : scene.container_lines) {
    for (const Vec3 end : {line.from, line.to}) scene.frame.include(scene.project(end));
  }
  // A mesh that is all loose facets has no lines.
  if (scene.container_lines.empty()) {
    for (const Triangle& wall : boundary(packing.container))
      scene.frame.include(scene.project(wall.a));
  }
  const Domain& cell = packing.container.bounds;
  for (const PlacedGrain& grain : scene.grains) {
    if (scene.ends_at_periods &&
        squared_gap({cell.low, cell.high}, {grain.centre, grain.centre}) > 0)
      continue;
    const Vec3 centre = scene.project(grain.centre);
    const auto reach = [&](Vec3 direction) {
      return scene.ends_at_periods ? 0 : reach_along(packing, grain.row, direction);
    };
    const Camera& camera = scene.camera;
    scene.frame.include(Box{centre - Vec3{reach(-1 * camera.right), reach(camera.up), 0},
                            centre + Vec3{reach(camera.right), reach(-1 * camera.up), 0}});
  }
}

}  // namespace

PictureScene make_scene(const PackingReport& report, const PictureOptions& options) {
  const Packing& packing = report.packing;
  const Container& container = packing.container;
  PictureScene scene{
      .packing = packing, .camera = options.camera, .has_chains = options.force_chains};
  scene.obstacles = placed_obstacles(container);
  scene.container_lines = outline(boundary(container), container.dim(), scene.camera.toward);
  double volume = 0;
  for (Index body = 0; body < packing.body_count(); ++body) {
    const double radius = packing.whole(body).radius;
    volume += grain_volume(radius, container.dim());
    scene.typical_radius += radius * grain_volume(radius, container.dim());
  }
  scene.typical_radius /= volume;
  set_cut(scene, options);
  scene.ends_at_periods =
      !scene.is_solid() && std::ranges::count(container.bounds.periodic, true) > 0;
  place_grains(scene);
  if (scene.has_chains) place_links(scene, report);
  set_frame(scene);
  // The chains lie inside the grains.
  if (scene.has_chains && !scene.is_flat() && scene.cut == CutAway::Kind::none)
    scene.grains.clear();
  return scene;
}

}  // namespace grainpack
