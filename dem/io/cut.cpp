#include "dem/io/tile_and_cut.hpp"

#include <fmt/format.h>

#include "dem/io/bed_bounds.hpp"
#include "dem/io/load.hpp"
#include "dem/job/rearrange.hpp"
#include "dem/measure/body_contacts.hpp"
#include "dem/mesh/cavity.hpp"
#include "dem/mesh/polygon.hpp"
#include "dem/model/errors.hpp"
#include "dem/options/read_job.hpp"
#include "dem/options/values.hpp"

namespace grainpack {
namespace {

constexpr std::string_view in_two_steps =
    "first convert it to a .vtp with its own container, and cut that";

/// The grains at two new periodic faces would overlap, so an axis may only keep its period.
void keep_periods(Domain& cell, const PackingReport& report) {
  // A length is typed with about as many digits as a summary prints.
  constexpr double tolerance = 1e-5;
  const Domain& own = report.packing.container.bounds;
  const std::string& file = report.source->name;
  for (int axis = 0; axis < cell.dim; ++axis) {
    if (!cell.periodic[axis]) continue;
    const char letter = "xyz"[axis];
    if (!report.source->has_container) {
      throw InputError(fmt::format("--cut: {} does not say that it is periodic along {}; {}", file,
                                   letter, in_two_steps));
    }
    const double period = own.extent()[axis];
    if (!own.periodic[axis] || std::abs(cell.extent()[axis] / period - 1) > tolerance) {
      throw InputError(fmt::format(
          "--cut cannot make a bed periodic along {}, since the grains at the new faces would "
          "overlap; leave {} out of --periodic{}",
          letter, letter,
          own.periodic[axis] ? fmt::format(", or keep its period of {:.9g}", period) : ""));
    }
    cell.high[axis] = cell.low[axis] == own.low[axis] ? own.high[axis] : cell.low[axis] + period;
  }
}

/// The obstacles that stood in the bed stay where they reach into the new container.
Container with_own_obstacles(const Container& container, Container own) {
  const Domain old_cell = own.bounds;
  Box room{container.bounds.low, container.bounds.high};
  for (int axis = 0; axis < 3; ++axis) {
    if (!container.bounds.periodic[axis]) continue;
    own.bounds.periodic[axis] = false;
    room.low[axis] = -infinity;
    room.high[axis] = infinity;
  }
  const std::vector<Obstacle> present = placed_obstacles(container);
  std::vector<Obstacle> all(container.listed_obstacles().begin(),
                            container.listed_obstacles().end());
  for (Obstacle obstacle : placed_obstacles(own)) {
    // A slab is endless only in a periodic cell.
    for (int axis = 0; axis < old_cell.dim && obstacle.kind == ObstacleKind::box; ++axis) {
      if (std::isinf(obstacle.core.low[axis])) obstacle.core.low[axis] = old_cell.low[axis];
      if (std::isinf(obstacle.core.high[axis])) obstacle.core.high[axis] = old_cell.high[axis];
    }
    if (squared_gap(obstacle.bounds(), room) == 0 && std::ranges::count(present, obstacle) == 0)
      all.push_back(obstacle);
  }
  return with_obstacles(container, std::move(all));
}

/// In radii. It keeps the grains that just touch, whatever their last digits are.
constexpr double cut_rounding = 1e-9;

/// How deep each row may reach into a new wall. Loaded grains dent their floor, and a cut along it
/// must not drop them.
std::vector<double> allowed_dents(const PackingReport& report) {
  const Packing& packing = report.packing;
  if (traits(packing.state).bears_load && report.source->has_container)
    return wall_overlaps(packing, packing.vessel());
  // Another program's file does not have its walls, but its grains dent those less than each other.
  // Over this many radii, an overlap comes from no load.
  constexpr double most_dent = 0.04;
  double deepest = 0;
  for (const TouchingPair& pair : list_contacts(packing, 0)) deepest = std::max(deepest, -pair.gap);
  std::vector<double> dents;
  dents.reserve(packing.grains.size());
  for (const Grain& grain : packing.grains)
    dents.push_back(std::min(deepest, most_dent * grain.radius));
  return dents;
}

/// Those of the bodies that have no row deeper in a wall than it may be.
std::vector<Index> rows_inside(const Packing& packing, std::span<const double> overlaps,
                               std::span<const double> allowed) {
  std::vector<bool> sticks_out(packing.body_count());
  for (Index row = 0; row < packing.count(); ++row) {
    if (overlaps[row] > allowed[row] + cut_rounding * packing.grains[row].radius)
      sticks_out[packing.body_place(row)] = true;
  }
  std::vector<Index> rows;
  for (Index row = 0; row < packing.count(); ++row) {
    if (!sticks_out[packing.body_place(row)]) rows.push_back(row);
  }
  return rows;
}

/// Whether the new walls hold a bed, all of whose grains stay, as its own did.
bool holds_alike(const Packing& packing, const Container& container,
                 std::span<const double> overlaps, std::span<const double> dents) {
  const Container& own = packing.container;
  if (container.bounds.periodic != own.bounds.periodic || container.up != own.up) return false;
  if (!traits(packing.state).bears_load)
    return container.kind == own.kind && container.volume() == own.volume() &&
           container.filled_bounds() == own.filled_bounds();
  for (Index row = 0; row < packing.count(); ++row) {
    if (overlaps[row] < dents[row] - cut_rounding * packing.grains[row].radius) return false;
  }
  return true;
}

void set_free(Packing& packing, const Warn& warn) {
  if (packing.state == State::free) return;
  warn(fmt::format(
      "--cut takes away grains or walls that held the bed, so it is no longer {}, and counts as "
      "free{}",
      name(packing.state),
      traits(packing.state).bears_load
          ? ". It keeps its overlaps without the forces that balanced them, so let it come to rest "
            "in your solver"
          : ""));
  packing.state = State::free;
  packing.has_friction = false;
  packing.tractions.clear();
}

/// A hopper is narrower below its fill height than above.
Box filled_box(const Container& container) {
  const Domain filled = container.filled_bounds();
  if (!container.cavity) return {filled.low, filled.high};
  Box box;
  for (const auto& [a, b, c] : container.cavity->walls) {
    const auto parts = split({a, b, c}, filled.high, unit_vector(container.up), 0);
    for (const Vec3 corner : parts[0]) box.include(corner);
  }
  return box;
}

/// A cylinder or a sphere lies about the origin, and a box beside it, so this slip is a common one.
void warn_of_overhang(const Packing& packing, const Container& container, const std::string& file,
                      const Warn& warn) {
  const std::vector<Grain> spheres = bounding_spheres(packing);
  const Box bed = bounds_of(spheres);
  const double grain = 2 * std::ranges::max(spheres, {}, &Grain::radius).radius;
  const Box room = filled_box(container);
  for (int axis = 0; axis < container.dim(); ++axis) {
    const double beyond =
        std::max(bed.low[axis] - room.low[axis], room.high[axis] - bed.high[axis]);
    if (container.bounds.periodic[axis] || beyond < grain / 2) continue;
    warn(fmt::format(
        "--cut: the container runs from {:g} to {:g} {} along {}, and the grains of {} only from "
        "{:g} to {:g}, so a part of it stays empty; check where it stands, or --tile the bed",
        room.low[axis], room.high[axis], packing.unit.name, "xyz"[axis], file, bed.low[axis],
        bed.high[axis]));
    return;
  }
}

}  // namespace

std::optional<Cut> read_cut(const ParsedFile& parsed, const std::string& file,
                            const Settings& settings, Unit unit, const Warn& warn) {
  if (!is_on(settings, "cut")) return std::nullopt;
  const Setting* shape = find_container(settings);
  const bool only_carves =
      parsed.container && settings.find("obstacle") != nullptr && settings.find("tile") == nullptr;
  if (shape == nullptr && !only_carves) {
    throw InputError(
        "--cut needs the container to cut out; give --box, --cylinder, --sphere or --mesh");
  }
  const auto add = [&](Settings& to, std::string_view option, std::string value) {
    to.set(find_option(option, option), {{std::move(value)}, fmt::format("{}: {}", file, option)});
  };
  Settings inherited;
  if (const auto& own = parsed.container; own && shape != nullptr) {
    add(inherited, "dim", fmt::to_string(own->dim()));
    if (own->up != own->dim() - 1) add(inherited, "up", std::string(1, "xyz"[own->up]));
  }
  inherited.override_with(settings);
  Cut cut{choose_container(parsed, file, inherited, unit, warn)};
  for (const Option& option : pack_options()) {
    const Setting* setting = settings.find(option.name);
    if (setting != nullptr && option.group != "Container") cut.of_file.set(option, *setting);
  }
  if (!parsed.container || parsed.container->dim() != cut.container.dim())
    add(cut.of_file, "dim", fmt::to_string(cut.container.dim()));
  if (settings.find("tile") != nullptr && lacks_container(parsed, cut.of_file)) {
    throw InputError(fmt::format(
        "--tile needs the cell of {}, and with --cut the options give the new container; {}", file,
        in_two_steps));
  }
  return cut;
}

void apply_cut(Container container, PackingReport& report, const Warn& warn) {
  Packing& packing = report.packing;
  Source& source = report.source.value();
  keep_periods(container.bounds, report);
  container = with_own_obstacles(container, packing.container);
  const std::vector<double> dents = allowed_dents(report);
  unwrap_clumps(packing);
  const std::vector<double> overlaps = wall_overlaps(packing, container);
  const std::vector<Index> rows = rows_inside(packing, overlaps, dents);
  if (rows.empty()) {
    throw InputError(fmt::format(
        "--cut: no grain of {} lies wholly inside the container; check the units and --origin. The "
        "grains just fit into {}",
        source.name, box_flags(bounds_of(bounding_spheres(packing)), container.dim())));
  }
  if (container.bounds != packing.container.bounds || !source.has_container)
    warn_of_overhang(packing, container, source.name, warn);
  note_change(report);
  if (std::ssize(rows) < packing.count() || !holds_alike(packing, container, overlaps, dents)) {
    set_free(packing, warn);
    keep_rows(packing, rows);
    source.body_column = picked(source.body_column, rows);
  }
  source.has_container = true;
  packing.container = std::move(container);
  packing.is_cut = false;
  wrap_grains(packing);
}

}  // namespace grainpack
