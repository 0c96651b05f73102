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
    : packing_(packing),
      leeway_(options.faceting.overshoot() / 5),
      templates_(std::max<std::size_t>(packing.shapes.size(), 1)) {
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
  Shell image;
  const auto visit_images = [&](const Shell& shell) {
    const Box box = shell.bounds();
    const Vec3 extent = box.extent();
    // The points of a cut then stay apart, when they are rounded or a reader merges near ones.
    const double clearance =
        std::max(8 * stl_rounding(cell), leeway_ * std::min({extent.x, extent.y, extent.z}) / 2);
    for_each_image(box, cell, [&](Vec3 shift) {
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
