#include "dem/flow/bed_surface.hpp"

#include "dem/flow/bridges.hpp"
#include "dem/geometry/periodic_images.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {

double stl_rounding(const Domain& box) {
  double farthest = 0;
  for (int axis = 0; axis < 3; ++axis)
    farthest = std::max({farthest, std::abs(box.low[axis]), std::abs(box.high[axis])});
  return farthest * std::numeric_limits<float>::epsilon() / 2;
}

BedSurface::BedSurface(const Packing& packing, const SurfaceOptions& options, int threads)
    : packing_(packing), templates_(std::max<std::size_t>(packing.shapes.size(), 1)) {
  const auto make = [&](Index k, Index, Index) {
    const GrainShape* shape = packing.shapes.empty() ? nullptr : packing.shapes[k].get();
    templates_[k] = grain_shell(shape, options.faceting, options.shrink);
  };
  lm::for_each_chunk(threads, std::ssize(templates_), make, 1);
  if (options.bridge > 0) bridges_ = bridges_of(packing, options.bridge, options.faceting, threads);
}

void BedSurface::for_each_shell(PeriodicFaces faces,
                                const std::function<void(const Shell&)>& visit) const {
  const Domain& cell = packing_.container.bounds;
  // The points of a cut then stay apart when they are rounded.
  const double clearance = 8 * stl_rounding(cell);
  Shell image;
  const auto visit_images = [&](const Shell& shell) {
    for_each_image(shell.bounds(), cell, [&](Vec3 shift) {
      image = shell;
      for (Vec3& vertex : image.vertices) vertex = vertex + shift;
      if (faces == PeriodicFaces::cut) cut_to_cell(image, cell, clearance);
      visit(image);
    });
  };
  Shell placed;
  for (Index k = 0; k < packing_.body_count(); ++k) {
    const Body body = packing_.bodies.empty() ? Body{packing_.grains[k]} : packing_.bodies[k];
    const Tensor axes = axes_of(body.orientation);
    placed = templates_[body.shape];
    for (Vec3& v : placed.vertices)
      v = body.position + body.radius * (v.x * axes[0] + v.y * axes[1] + v.z * axes[2]);
    visit_images(placed);
  }
  for (const Shell& bridge : bridges_) visit_images(bridge);
}

}  // namespace grainpack
