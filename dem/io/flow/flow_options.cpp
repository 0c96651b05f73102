#include "dem/io/flow/flow_options.hpp"

#include <fmt/format.h>

#include "dem/io/packing_outputs.hpp"
#include "dem/model/errors.hpp"
#include "dem/options/values.hpp"

namespace grainpack {
namespace {

/// A sphere then has 72,000 triangles, which are within 0.01% of its radius.
constexpr int most_frequency = 60;

double share_in(const Settings& settings, std::string_view name, double least, double most) {
  const Setting* setting = settings.find(name);
  if (setting == nullptr) return 0;
  const double share = number_in(*setting, setting->text());
  if (share != 0 && (share < least || share > most)) {
    setting->refuse(fmt::format("it is a share of the diameter, from {:g} to {:g}, such as {:g}",
                                least, most, name == "shrink" ? 0.01 : 0.2));
  }
  return share;
}

}  // namespace

bool writes_voxels(const Settings& settings) {
  return writes_format(settings, {"vti", "tif", "npy"});
}
bool writes_surfaces(const Settings& settings) {
  return writes_format(settings, {"stl"}) || settings.find("openfoam") != nullptr;
}

double asked_voxel_size(const Settings& settings, Unit unit) {
  const Setting* size = settings.find("voxel-size");
  if (size == nullptr) {
    throw InputError(
        "voxels need --voxel-size H, the length of their side; a tenth to a twentieth of a grain's "
        "diameter is usual");
  }
  return length_in(*size, size->text(), unit);
}

double asked_cell_size(const Settings& settings, Unit unit, double d10) {
  // With 8, the narrow pores that no cell fits into are 2% of all.
  constexpr double cells_per_grain = 12;
  const Setting* size = settings.find("cell-size");
  return size != nullptr ? length_in(*size, size->text(), unit) : d10 / cells_per_grain;
}

SurfaceOptions asked_surface(const Settings& settings) {
  // Thinner gaps and bridges are lost in the rounding of an STL file. Wider bridges would meet.
  SurfaceOptions options{.shrink = share_in(settings, "shrink", 0.001, 0.5),
                         .bridge = share_in(settings, "bridge", 0.02, 0.5)};
  Faceting& faceting = options.faceting;
  if (const Setting* triangles = settings.find("triangles")) {
    const auto count = whole_number(*triangles, 20, Faceting{most_frequency}.sphere_triangles());
    faceting.frequency = static_cast<int>(std::lround(std::sqrt(static_cast<double>(count) / 20)));
    return options;
  }
  // The facets leave a third of the gap open at the least.
  while (options.shrink > 0 && faceting.overshoot() > options.shrink * 2 / 3) ++faceting.frequency;
  return options;
}

void check_flow_options(const Settings& settings) {
  if (!writes_voxels(settings))
    forbid(settings, "voxel-size", "it needs -o FILE.vti, .tif or .npy");
  if (settings.find("openfoam") == nullptr) forbid(settings, "cell-size", "it needs --openfoam");
  if (writes_surfaces(settings)) return;
  for (const char* name : {"shrink", "bridge", "triangles"})
    forbid(settings, name, "it needs -o FILE.stl or --openfoam");
}

}  // namespace grainpack
