// What a picture shows of a bed, in the bed's own lengths: where each solid stands, and what is
// cut off it.
#pragma once

#include "dem/view/picture/options.hpp"

namespace grainpack {

/// A row of the packing, or one of its periodic images.
struct PlacedGrain {
  Vec3 centre;
  /// Of its bounding sphere.
  double reach;
  std::uint32_t row;
};

/// Half of a force chain's link: from a grain's centroid to one of its contacts.
struct ChainLink {
  Vec3 from;
  Vec3 to;
  /// In N.
  double force;
};

struct PictureScene {
  const Packing& packing;
  Camera camera;

  CutAway::Kind cut = CutAway::Kind::none;
  /// What is cut away lies beyond this point along each axis for which `cut_side` is not 0, on the
  /// side that its sign gives. That side is turned to the viewer.
  Vec3 cut_point;
  Vec3 cut_side;
  /// The axis across a section plane.
  int cut_axis = 0;
  /// The plane that was asked for lies outside a container whose size was not known in time.
  bool cut_misses = false;
  /// A flat picture would show false voids along a periodic face. So it has the grains' images,
  /// and all end at the faces.
  bool ends_at_periods = false;

  std::vector<PlacedGrain> grains;
  std::vector<Obstacle> obstacles;
  std::vector<Segment> container_lines;
  /// The mean of the bodies' radii, weighted by their volumes.
  double typical_radius = 0;

  bool has_chains = false;
  std::vector<ChainLink> links;
  /// Of those links.
  double largest_force = 0;
  double link_radius_per_force = 0;

  /// Round all that is drawn, along the camera's right, down and toward.
  Box frame;

  bool is_flat() const { return packing.container.dim() == 2; }
  bool is_section() const { return cut == CutAway::Kind::plane; }
  bool faces_section() const { return is_section() && camera.looks_along(cut_axis); }
  /// Whether the picture has depth to look into, unlike a 2D bed or a section.
  bool is_solid() const { return !is_flat() && !is_section(); }
  /// How far a point lies within what is cut away. Negative if it is kept.
  double depth_in_cut(Vec3 point) const {
    if (cut == CutAway::Kind::none) return -infinity;
    double depth = infinity;
    for (int axis = 0; axis < 3; ++axis) {
      if (cut_side[axis] != 0) depth = std::min(depth, cut_side[axis] * (point - cut_point)[axis]);
    }
    return depth;
  }
  Vec3 project(Vec3 point) const {
    return {dot(point, camera.right), -dot(point, camera.up), dot(point, camera.toward)};
  }
};

/// It refers to the report's packing.
PictureScene make_scene(const PackingReport& report, const PictureOptions& options);

}  // namespace grainpack
