#include "dem/io/flow/flow_limits.hpp"

#include <fmt/format.h>

#include "dem/io/flow/flow_options.hpp"
#include "dem/io/packing_outputs.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"

namespace grainpack {
namespace {

/// Offsets in a TIFF file have 32 bits. The rest is room for the tags of its pages.
constexpr double most_tiff_voxels = 4e9;
/// Binary STL counts its triangles in 32 bits.
constexpr double most_stl_triangles = 4e9;
constexpr double bytes_per_triangle = 50;
/// The size that a message advises leaves this share of the limit free, as the bed may come out
/// larger than was thought, or other programs may grow.
constexpr double advised_share = 0.8;

double free_main_memory() { return lm::make_executor(lm::Backend::serial)->free_bytes(); }

/// The number of a grid's cubes, by their side.
using CubeCount = std::function<double(double)>;

/// The least size of two digits, from `size` on, that leaves room to spare.
double size_that_fits(double size, const CubeCount& count_at, double most) {
  double decade = std::pow(10, std::floor(std::log10(size)) - 1);
  int digits = 10;
  while (decade < limits::most_length && count_at(digits * decade) > advised_share * most) {
    if (++digits == 100) std::tie(digits, decade) = std::pair(10, 10 * decade);
  }
  return digits * decade;
}

void check_voxel_count(const Settings& settings, Unit unit, const CubeCount& count_at) {
  const double size = asked_voxel_size(settings, unit);
  const double memory = free_main_memory();
  const bool is_tiff_tighter = writes_format(settings, {"tif"}) && most_tiff_voxels < memory;
  const double most = is_tiff_tighter ? most_tiff_voxels : memory;
  if (count_at(size) <= most) return;
  settings.find("voxel-size")
      ->refuse(fmt::format(
          "that makes {:.3g} voxels of one byte, and {}; --voxel-size {:g}{} fits", count_at(size),
          is_tiff_tighter ? "a TIFF file holds 4 GB, unlike .npy and .vti"
                          : fmt::format("{:.3g} GB of memory are free", memory / 1e9),
          size_that_fits(size, count_at, most), unit.name));
}

void check_voxel_fits(const Settings& settings, Unit unit, int axis, double length) {
  if (asked_voxel_size(settings, unit) <= length) return;
  settings.find("voxel-size")
      ->refuse(fmt::format("the bed measures only {:g} {} along {}; check the unit", length,
                           unit.name, "xyz"[axis]));
}

/// Of the block round the whole container, which has this volume.
void check_cell_count(double size, double volume, Unit unit) {
  // blockMesh was seen to take 900, and snappyHexMesh takes more.
  constexpr double bytes_per_cell = 1000;
  const CubeCount count_at = [&](double side) { return volume / std::pow(side, 3); };
  const double memory = free_main_memory();
  if (count_at(size) * bytes_per_cell <= memory) return;
  throw InputError(fmt::format(
      "--openfoam: cells of {0:.3g} {1} make a block of {2:.3g}, for which blockMesh needs {3:.3g} "
      "GB, and {4:.3g} GB of memory are free; --cell-size {5:g}{1} fits, or cut out a smaller "
      "sample",
      size, unit.name, count_at(size), count_at(size) * bytes_per_cell / 1e9, memory / 1e9,
      size_that_fits(size, count_at, memory / bytes_per_cell)));
}

double box_volume(const Domain& box) {
  return box.extent().x * box.extent().y * (box.dim == 3 ? box.extent().z : 1);
}

/// Roughly, for each body.
double triangles_per_body(const GrainShape* shape, const SurfaceOptions& options) {
  // A body has up to five contacts of its own, and a bridge 64 triangles.
  const double bridges = options.bridge > 0 ? 5 * 64 : 0;
  const double sphere = options.faceting.sphere_triangles();
  if (shape == nullptr) return bridges + sphere;
  if (shape->kind == ShapeKind::polyhedron)
    return bridges + static_cast<double>(shape->faces.size());
  if (shape->kind == ShapeKind::cylinder) return bridges + 24 * options.faceting.frequency;
  return bridges + (shape->is_clump() ? 1.5 * static_cast<double>(shape->rows()) : 1) * sphere;
}

/// The file is written as it is made, but no mesher can read what the memory cannot hold.
void check_triangle_count(const GrainShape* shape, double bodies, SurfaceOptions options) {
  const double memory = free_main_memory();
  const double most = std::min(memory / bytes_per_triangle, most_stl_triangles);
  const double each = triangles_per_body(shape, options);
  if (bodies * each <= most) return;
  int& frequency = options.faceting.frequency;
  while (frequency > 0 && bodies * triangles_per_body(shape, options) > advised_share * most)
    --frequency;
  throw InputError(fmt::format(
      "the surfaces of {:.0f} grains have about {:.3g} triangles and take {:.3g} GB, and {}; about "
      "{:.0f} grains fit{}",
      bodies, bodies * each, bodies * each * bytes_per_triangle / 1e9,
      most < most_stl_triangles ? fmt::format("{:.3g} GB of memory are free", memory / 1e9)
                                : "an STL file holds 4e9 triangles",
      std::floor(advised_share * most / each),
      frequency > 0
          ? fmt::format(", or all with --triangles {}", options.faceting.sphere_triangles())
          : ", or write voxels"));
}

void check_rounding(const Domain& box, double least_radius) {
  // Of a radius. It is less than the default facets stand out.
  constexpr double most_rounding = 2e-3;
  if (stl_rounding(box) <= most_rounding * least_radius) return;
  throw InputError(
      fmt::format("an STL file has seven digits, and so far from the origin they would move a "
                  "grain's surface by {:.2g} of its radius; place the bed nearer to the origin, or "
                  "write voxels",
                  stl_rounding(box) / least_radius));
}

/// Of the box round what a job will fill.
double expected_box_volume(const Job& job, double bodies) {
  const int dim = job.container.dim();
  const double whole = box_volume(job.container.filled_bounds());
  if (job.fit == Fit::none && !(job.count && traits(state_of(job)).settles)) return whole;
  if (job.start) return box_volume(job.start->cell);
  const double solids =
      job.diameters.empty() ? bodies * job.sizes.mean_volume() : solid_volume(job.diameters, dim);
  // That of a dense bed, so that a job which fits is seldom refused.
  const double fraction = job.solid_fraction.value_or(dim == 3 ? 0.64 : 0.84);
  return solids / fraction * whole / job.container.volume();
}

}  // namespace

double read_cell_size(const Settings& settings, const PackingReport& report) {
  const Packing& packing = report.packing;
  const double size = asked_cell_size(settings, packing.unit, report.statistics.d10);
  if (!packing.grains.empty())
    check_cell_count(size, box_volume(packing.container.bounds), packing.unit);
  return size;
}

VoxelGrid read_voxel_grid(const Settings& settings, const Packing& packing) {
  const double size = asked_voxel_size(settings, packing.unit);
  if (packing.grains.empty()) return {};
  const Domain box = packing.container.filled_bounds();
  for (int axis = 0; axis < box.dim; ++axis)
    check_voxel_fits(settings, packing.unit, axis, box.extent()[axis]);
  if (packing.species_count() >= VoxelLabel::outside) {
    throw InputError(fmt::format("a voxel holds a species up to 254, and the bed has species {}",
                                 packing.species_count()));
  }
  check_voxel_count(settings, packing.unit,
                    [&](double other) { return voxel_grid(box, other).size(); });
  return voxel_grid(box, size);
}

SurfaceOptions read_surface_options(const Settings& settings, const Packing& packing) {
  const SurfaceOptions options = asked_surface(settings);
  if (packing.container.dim() == 2) {
    throw InputError(
        "a bed of discs has no surfaces to mesh; write its voxels, as in -o bed.npy --voxel-size "
        "H");
  }
  if (packing.grains.empty()) return options;
  check_triangle_count(packing.shapes.empty() ? nullptr : packing.shapes.front().get(),
                       static_cast<double>(packing.body_count()), options);
  check_rounding(packing.container.bounds,
                 std::ranges::min(packing.grains, {}, &Grain::radius).radius);
  return options;
}

void check_flow_sizes(const Settings& settings, const Job& job, double bodies) {
  if (writes_voxels(settings)) {
    const int dim = job.container.dim();
    const double volume = expected_box_volume(job, bodies);
    const double width =
        job.fit == Fit::all_lengths ? std::pow(volume, 1.0 / dim) : job.container.bounds.extent().x;
    check_voxel_fits(settings, job.unit, 0, width);
    check_voxel_count(settings, job.unit,
                      [&](double size) { return volume / std::pow(size, dim); });
  }
  if (!writes_surfaces(settings)) return;
  check_triangle_count(job.shape.get(), bodies, asked_surface(settings));
  // The sizes are then not those of the job's distribution.
  if (job.start || !job.diameters.empty() || job.allow_scale) return;
  check_rounding({.low = job.origin, .high = job.origin}, job.sizes.smallest() / 2);
  if (settings.find("openfoam") == nullptr) return;
  check_cell_count(
      asked_cell_size(settings, job.unit, job.sizes.quantile(0.1, Basis::mass)),
      job.fit == Fit::none ? box_volume(job.container.bounds) : expected_box_volume(job, bodies),
      job.unit);
}

}  // namespace grainpack
