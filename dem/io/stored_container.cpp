#include "dem/io/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "dem/mesh/box_tree.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/text.hpp"
#include "dem/options/read_job.hpp"
#include "dem/options/values.hpp"

namespace grainpack {
namespace {

const Setting* first_of(const Settings& settings, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const Setting* setting = settings.find(name)) return setting;
  }
  return nullptr;
}

bool is_flat(const ParsedFile& parsed) {
  return parsed.grains.size() > 1 && std::ranges::all_of(parsed.grains, [](const Grain& grain) {
           return grain.position.z == 0;
         });
}

/// Of the grains' surfaces.
Box bounds_of(const std::vector<Grain>& grains) {
  Box box;
  for (const auto& [centre, radius] : grains) {
    box.include(centre - Vec3{radius, radius, radius});
    box.include(centre + Vec3{radius, radius, radius});
  }
  return box;
}

std::string coordinates_text(Vec3 point, int dim) {
  const std::array values{point.x, point.y, point.z};
  return fmt::format("{:.7g}", fmt::join(std::span(values).first(dim), ","));
}

std::string box_flags(const Box& box, int dim) {
  return fmt::format("--box {} --origin={}", coordinates_text(box.high - box.low, dim),
                     coordinates_text(box.low, dim));
}

[[noreturn]] void ask_for_container(const ParsedFile& parsed, const std::string& file) {
  throw InputError(fmt::format(
      "{} holds no container; give it with --box and --periodic, --cylinder, --sphere or --mesh. "
      "The grains just fit into {}",
      file, box_flags(bounds_of(parsed.grains), is_flat(parsed) ? 2 : 3)));
}

/// Whether the grains keep out of the corners of their bounds, as in a cylinder about z.
bool is_round(const Packing& packing, const Box& bed) {
  // A fifth of a square lies outside its circle, so this many grains do not miss that by chance.
  constexpr Index least_grains = 50;
  const Vec3 middle = 0.5 * (bed.low + bed.high);
  const double radius = std::max(bed.high.x - middle.x, bed.high.y - middle.y);
  const double least = std::min(bed.high.x - middle.x, bed.high.y - middle.y);
  const auto within = [&](const Grain& grain) {
    const Vec3 offset = grain.position - middle;
    return std::hypot(offset.x, offset.y) + 0.75 * grain.radius <= radius;
  };
  const auto& periodic = packing.container.bounds.periodic;
  return packing.count() >= least_grains && !periodic[0] && !periodic[1] && least > 0.9 * radius &&
         std::ranges::all_of(packing.grains, within);
}

Container from_flags(const ParsedFile& parsed, const Setting& shape, const Settings& settings,
                     Unit unit, const Warn& warn) {
  Job job{.unit = unit};
  read_container(settings, job, warn);
  if (job.fit != Fit::none) shape.refuse("the container of a packing that exists has no auto");
  Domain& bounds = job.container.bounds;
  if (bounds.dim == 3 && is_flat(parsed) && settings.find("dim") == nullptr) {
    shape.refuse("all grains have z = 0; say whether they are discs, with --dim 2 or --dim 3");
  }
  if (const Setting* origin = settings.find("origin")) {
    if (job.container.cavity) origin->refuse("a mesh stays where its file has it");
    const std::vector<std::string_view> parts = split(origin->text(), ',');
    if (std::ssize(parts) != bounds.dim) origin->refuse("give one coordinate for each axis");
    for (int axis = 0; axis < bounds.dim; ++axis) {
      const double shift = coordinate_in(*origin, parts[axis], unit);
      bounds.low[axis] += shift;
      bounds.high[axis] += shift;
    }
  }
  return job.container;
}

/// The file's container as options, so that flags amend it under the rules of `pack`.
Settings as_settings(const Container& container, int dim, const std::string& file) {
  Settings settings;
  const auto set = [&](std::string_view option, std::string value) {
    settings.set(*std::ranges::find(pack_options(), option, &Option::name),
                 {{std::move(value)}, fmt::format("{}: {}", file, option)});
  };
  // The round axes share one diameter.
  std::vector<double> lengths;
  for (int axis = 0; axis < (container.round_axes() > 0 ? container.dim() : dim); ++axis) {
    if (axis == 0 || axis >= container.round_axes())
      lengths.push_back(container.bounds.extent()[axis]);
  }
  set(container.kind->name, fmt::to_string(fmt::join(lengths, ",")));
  set("dim", fmt::to_string(dim));
  std::string periodic;
  for (int axis = 0; axis < dim; ++axis) {
    if (container.bounds.periodic[axis]) periodic += "xyz"[axis];
  }
  set("periodic", periodic);
  if (container.up < dim) set("up", std::string(1, "xyz"[container.up]));
  if (container.fill_height) set("fill-height", fmt::to_string(*container.fill_height));
  return settings;
}

Container amended(const Container& own, const std::string& file, const Settings& flags, Unit unit,
                  const Warn& warn) {
  const Setting* change = first_of(flags, {"periodic", "dim", "up", "fill-height"});
  if (change == nullptr) return own;
  if (own.cavity)
    change->refuse(fmt::format("to change a {0} container, give its --{0} again", own.kind->name));

  const Setting* stated = flags.find("dim");
  const int dim = stated != nullptr ? 2 + static_cast<int>(one_of(*stated, {"2", "3"})) : own.dim();
  if (dim > own.dim()) stated->refuse(fmt::format("the container of {} is 2D", file));
  Settings settings = as_settings(own, dim, file);
  settings.override_with(flags);
  Job job{.unit = unit};
  read_container(settings, job, warn);
  for (int axis = 0; axis < dim; ++axis) {
    job.container.bounds.low[axis] = own.bounds.low[axis];
    job.container.bounds.high[axis] = own.bounds.high[axis];
  }
  return job.container;
}

}  // namespace

bool lacks_container(const ParsedFile& parsed, const Settings& settings) {
  if (find_container(settings) != nullptr ||
      first_of(settings, {"periodic", "origin", "fill-height", "mesh-unit", "inside"}) != nullptr) {
    return false;
  }
  return !parsed.container || !parsed.periodic_known;
}

Container box_round_grains(const ParsedFile& parsed, const Settings& settings) {
  int dim = parsed.container ? parsed.container->dim() : 3;
  if (const Setting* stated = settings.find("dim")) {
    dim = 2 + static_cast<int>(one_of(*stated, {"2", "3"}));
    const auto off_plane = [](const Grain& grain) { return grain.position.z != 0; };
    if (dim == 2 && std::ranges::any_of(parsed.grains, off_plane)) {
      stated->refuse("not all grains have z = 0");
    }
  }
  Box box = bounds_of(parsed.grains);
  if (dim == 2) box.low.z = box.high.z = 0;
  return {.bounds = {.dim = dim, .low = box.low, .high = box.high}, .up = dim - 1};
}

void warn_of_empty_room(const Packing& packing, const std::string& file, const Warn& warn) {
  // Fewer grains are no bed, and less room shifts a porosity by under 0.02.
  constexpr Index least_grains = 20;
  constexpr double least_room = 0.03;
  if (packing.count() < least_grains) return;
  const Domain cell = packing.container.filled_bounds();
  Box bed = bounds_of(packing.grains);
  double share = 1;
  std::string periodic;
  for (int axis = 0; axis < cell.dim; ++axis) {
    // A bed on a floor may leave room along a periodic axis too, but its box is then the cell.
    if (cell.periodic[axis]) periodic += "xyz"[axis];
    bed.low[axis] = cell.periodic[axis] ? cell.low[axis] : std::max(bed.low[axis], cell.low[axis]);
    bed.high[axis] =
        cell.periodic[axis] ? cell.high[axis] : std::min(bed.high[axis], cell.high[axis]);
    share *= (bed.high[axis] - bed.low[axis]) / cell.extent()[axis];
  }
  std::string flags =
      box_flags(bed, cell.dim) + (periodic.empty() ? "" : " --periodic " + periodic);
  if (is_round(packing, bed)) {
    share *= std::numbers::pi / 4;
    const Vec3 extent = bed.high - bed.low;
    const double diameter = std::max(extent.x, extent.y);
    const Vec3 base{bed.low.x + extent.x / 2, bed.low.y + extent.y / 2, bed.low.z};
    flags = fmt::format("{} --origin={}{}",
                        cell.dim == 3 ? fmt::format("--cylinder {:.7g},{:.7g}", diameter, extent.z)
                                      : fmt::format("--dim 2 --sphere {:.7g}", diameter),
                        coordinates_text(base, cell.dim), periodic.empty() ? "" : " --periodic z");
  }
  if (share > 1 - least_room) return;
  warn(
      fmt::format("{}: the grains take up only {:.0f}% of its simulation box, and the rest counts "
                  "as pores; for "
                  "the bed itself, give its container, such as {}",
                  file, 100 * share, flags));
}

Container choose_container(const ParsedFile& parsed, const std::string& file,
                           const Settings& settings, Unit unit, const Warn& warn) {
  if (const Setting* shape = find_container(settings)) {
    return from_flags(parsed, *shape, settings, unit, warn);
  }
  if (!parsed.container) ask_for_container(parsed, file);
  forbid(settings, "origin", "it needs --box, --cylinder or --sphere");
  for (const char* name : {"mesh-unit", "inside"}) forbid(settings, name, "it needs --mesh");
  if (!parsed.periodic_known && settings.find("periodic") == nullptr) {
    throw InputError(fmt::format(
        "{} does not say which axes of its box are periodic; pass --periodic xyz, xy or none",
        file));
  }
  if (parsed.container->dim() == 3 && is_flat(parsed) && settings.find("dim") == nullptr) {
    warn(fmt::format("{}: all grains have z = 0 in a 3D container; for discs, pass --dim 2", file));
  }
  return amended(*parsed.container, file, settings, unit, warn);
}

}  // namespace grainpack
