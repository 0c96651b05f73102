#include "dem/io/load.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dem/io/bed_bounds.hpp"
#include "dem/io/stored_bodies.hpp"
#include "dem/io/tile_and_cut.hpp"
#include "dem/job/bodies.hpp"
#include "dem/measure/interior.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/options/read_job.hpp"
#include "dem/options/values.hpp"

namespace grainpack {
namespace {

void check_grains(const ParsedFile& parsed, const std::string& file) {
  if (parsed.grains.empty() || std::ssize(parsed.grains) > limits::grains) {
    throw InputError(fmt::format("{} holds {} grains, and a packing has 1 to {}", file,
                                 parsed.grains.size(), limits::grains));
  }
  for (std::size_t i = 0; i < parsed.grains.size(); ++i) {
    const Grain& grain = parsed.grains[i];
    if (!(norm(grain.position) < limits::most_length && grain.radius < limits::most_length &&
          2 * grain.radius >= limits::least_length)) {
      throw InputError(fmt::format("{}: grain {} has the impossible centre {},{},{} or radius {}",
                                   file, parsed.ids[i], grain.position.x, grain.position.y,
                                   grain.position.z, grain.radius));
    }
  }
  if (!parsed.materials.empty() && !parsed.species.empty() &&
      std::ranges::max(parsed.species) > parsed.materials.size()) {
    throw InputError(fmt::format("{}: its grains have species up to {}, and it names only {}", file,
                                 std::ranges::max(parsed.species), parsed.materials.size()));
  }
  if (parsed.fixed_rows < 0 || parsed.fixed_rows >= std::ssize(parsed.grains))
    throw InputError(fmt::format("{} holds {} grains, and says that {} are fixed", file,
                                 parsed.grains.size(), parsed.fixed_rows));
  std::vector<std::uint64_t> ids = parsed.ids;
  std::ranges::sort(ids);
  if (const auto twice = std::ranges::adjacent_find(ids); twice != ids.end()) {
    throw InputError(fmt::format("{}: two grains have the id {}", file, *twice));
  }
}

Vec3 converted(Vec3 v, Unit from, Unit to) {
  return {convert(v.x, from, to), convert(v.y, from, to), convert(v.z, from, to)};
}

/// Rounding keeps the order of coordinates, so the tree's boxes still enclose their walls.
std::shared_ptr<const Cavity> converted(Cavity cavity, Unit from, Unit to) {
  std::vector<Vec3*> points{&cavity.grid.low, &cavity.bounds.low, &cavity.bounds.high};
  for (Triangle& wall : cavity.walls) points.insert(points.end(), {&wall.a, &wall.b, &wall.c});
  for (TreeNode& node : cavity.nodes) points.insert(points.end(), {&node.box.low, &node.box.high});
  for (Vec3* point : points) *point = converted(*point, from, to);
  const double scale = convert(1, from, to);
  cavity.margin *= scale;
  cavity.volume *= scale * scale * scale;
  cavity.grid.spacing *= scale;
  return std::make_shared<const Cavity>(std::move(cavity));
}

/// Mistaken units or containers show here, before they swamp the search for contacts.
void check_fit(const Packing& packing, const std::string& file) {
  const Container& container = packing.container;
  double solids = 0;
  double largest = 0;
  for (Index b = 0; b < packing.body_count(); ++b) {
    solids += grain_volume(2 * packing.whole(b).radius, container.dim());
    largest = std::max(largest, 2 * packing.whole(b).radius);
  }
  for (int axis = 0; axis < container.dim(); ++axis) {
    if (const double extent = container.bounds.extent()[axis]; !(extent >= largest / 2)) {
      throw InputError(fmt::format(
          "{}: the container measures {:g} {} along {}, and the largest grain {:g}; check the "
          "units and --dim",
          file, extent, packing.unit.name, "xyz"[axis], largest));
    }
  }
  const double room = (packing.is_cut ? filled_to(container, std::nullopt) : container).volume();
  if (!(solids < 3 * room)) {
    throw InputError(fmt::format(
        "{}: the grains have {:.3g} times the volume of the container; check the units, and "
        "whether the radii are diameters",
        file, solids / room));
  }
}

/// Wraps centres on the periodic axes, and refuses those beyond a wall.
void bring_inside(Packing& packing, const std::string& file) {
  Container vessel = packing.container;
  vessel.fill_height.reset();
  const Domain& bounds = vessel.bounds;
  const Interior interior(vessel);
  const double plane = packing.grains.front().position.z;
  for (Index i = 0; i < packing.count(); ++i) {
    Vec3& centre = packing.grains[i].position;
    if (bounds.dim == 2 && std::exchange(centre.z, 0) != plane) {
      throw InputError(fmt::format("{}: the container is 2D, but grains {} and {} differ in z",
                                   file, packing.ids[0], packing.ids[i]));
    }
    for (int axis = 0; axis < bounds.dim; ++axis) {
      // A centre that is inside keeps its last digit.
      const bool inside = bounds.low[axis] <= centre[axis] && centre[axis] < bounds.high[axis];
      if (!inside) centre[axis] = bounds.wrap(centre)[axis];
    }
    if (packing.is_convex()) packing.bodies[i].position = centre;
    if (interior.depth(centre, 0) < 0) {
      throw InputError(fmt::format(
          "{}: grain {}, at {:g},{:g},{:g}, lies outside the container{}; check --unit, --periodic "
          "and --origin",
          file, packing.ids[i], centre.x, centre.y, centre.z,
          vessel.obstacles ? " or in an obstacle, from which convert --cut would clear it" : ""));
    }
  }
}

bool reaches_above_fill_height(const Packing& packing) {
  const Container& container = packing.container;
  if (!container.fill_height) return false;
  // In radii. A lid is dented by a load, and otherwise only by the rounding of a file.
  const StateTraits& state = traits(packing.state);
  const double dent = state.has_lid && state.bears_load ? 0.5 : 1e-6;
  const double top = container.bounds.low[container.up] + *container.fill_height;
  for (Index i = 0; i < packing.count(); ++i) {
    const double reach = reach_along(packing, i, unit_vector(container.up));
    if (packing.grains[i].position[container.up] + (1 - dent) * reach > top) return true;
  }
  return false;
}

void place_in_container(Packing& packing, const std::string& file) {
  packing.is_cut = reaches_above_fill_height(packing);
  check_fit(packing, file);
  bring_inside(packing, file);
  const auto is_measured = [&](const Grain& grain) { return packing.is_measured(grain.position); };
  if (packing.bodies.empty() ? std::ranges::none_of(packing.grains, is_measured)
                             : std::ranges::none_of(packing.bodies, is_measured)) {
    throw InputError(fmt::format(
        "{}: no grain has its centre below the fill height; check its unit and --up", file));
  }
}

/// The mass of all grains over their volume.
double mean_density(const Packing& packing) {
  double mass = 0;
  double volume = 0;
  for (Index i = 0; i < packing.count(); ++i) {
    const double own = grain_volume(2 * packing.grains[i].radius, 3);
    mass += packing.densities[i] * own;
    volume += own;
  }
  return mass / volume;
}

void choose_material(const ParsedFile& parsed, const Settings& settings, PackingReport& report,
                     const Warn& warn) {
  Packing& packing = report.packing;
  Material& material = report.material;
  if (parsed.density) material.density = *parsed.density;
  if (!packing.densities.empty() && packing.materials.empty())
    material.density = mean_density(packing);
  material = read_material(settings, material);

  report.source->material = parsed.material;
  report.source->materials = packing.materials;
  for (NamedMaterial& species : packing.materials)
    species.material = read_material(settings, species.material);
  report.source->has_given_modulus = settings.find("young") != nullptr;
  report.source->lists_density =
      parsed.density && !parsed.material && material.density != Material{}.density;

  if (const Setting* density = settings.find("density")) {
    if (packing.densities.empty()) return;
    const auto [least, most] = std::ranges::minmax(packing.densities);
    warn(fmt::format("{} replaces the densities of {}, which run from {:g} to {:g}",
                     density->origin, report.source->name, least, most));
    packing.densities.clear();
  } else if (!parsed.material && material.density < least_likely_density) {
    report.source->losses.push_back(
        fmt::format("its density of {:g} counts as kg/m^3; if it is in other units, give --density",
                    material.density));
  }
}

/// The report has its container, and still the file's own material.
void restore_tractions(ParsedFile& parsed, PackingReport& report) {
  Packing& packing = report.packing;
  packing.has_friction = parsed.has_friction && traits(packing.state).bears_load;
  if (packing.is_convex()) packing.has_friction = false;
  if (!packing.has_friction || !report.source->has_container) return;
  packing.tractions = parsed.wind_up.velocities.empty()
                          ? std::move(parsed.tractions)
                          : tractions_after(parsed.wind_up, packing, report.material);
}

/// The file's lengths are already in `unit`.
PackingReport to_report(ParsedFile parsed, const std::string& name, const Settings& settings,
                        Unit unit, const Warn& warn, Need need) {
  const bool bare = need == Need::grains && lacks_container(parsed, settings);
  PackingReport report{
      .packing = {.container = bare ? box_round_grains(parsed, settings)
                                    : choose_container(parsed, name, settings, unit, warn),
                  .unit = unit,
                  .grains = std::move(parsed.grains),
                  .ids = std::move(parsed.ids),
                  .state = parsed.state,
                  .size_scale = parsed.size_scale,
                  .species = std::move(parsed.species),
                  .densities = std::move(parsed.densities),
                  .materials = std::move(parsed.materials),
                  .fixed_rows = parsed.fixed_rows},
      .material = parsed.material.value_or(Material{}),
      .recipe = std::move(parsed.recipe),
      .source = Source{name, std::move(parsed.losses), !bare}};
  restore_bodies(parsed, settings, report, warn);
  if (!bare) {
    place_in_container(report.packing, name);
    if (parsed.is_cell && find_container(settings) == nullptr) {
      warn_of_empty_room(report.packing, name, warn);
    }
  }
  if (!parsed.unit && settings.find("unit") == nullptr) {
    warn(fmt::format("{} names no unit, so its lengths count as metres; --unit says otherwise",
                     name));
  }
  restore_tractions(parsed, report);
  choose_material(parsed, settings, report, warn);
  report.statistics.contact_gap = read_contact_gap(
      settings, parsed.contact_gap.value_or(usual_contact_gap(report.packing.has_friction)));
  return report;
}

}  // namespace

void change_unit(ParsedFile& parsed, Unit to) {
  const Unit from = std::exchange(parsed.unit, to).value_or(to);
  for (Grain& grain : parsed.grains) {
    grain = {converted(grain.position, from, to), convert(grain.radius, from, to)};
  }
  if (!parsed.container) return;
  Container& container = *parsed.container;
  container.bounds.low = converted(container.bounds.low, from, to);
  container.bounds.high = converted(container.bounds.high, from, to);
  container.core_diameter = convert(container.core_diameter, from, to);
  if (container.fill_height) container.fill_height = convert(*container.fill_height, from, to);
  if (container.cavity) container.cavity = converted(*container.cavity, from, to);
  std::vector<Obstacle> obstacles;
  for (const Obstacle& obstacle : container.listed_obstacles()) {
    std::vector<double> numbers = numbers_of(obstacle, container.dim());
    for (double& number : numbers) number = convert(number, from, to);
    obstacles.push_back(obstacle.solid ? make_obstacle(converted(*obstacle.solid, from, to))
                                       : make_obstacle(obstacle.kind, numbers, container.dim()));
  }
  container = with_obstacles(container, std::move(obstacles));
}

PackingReport load(const FormatFile& file, const Settings& settings, const Warn& warn, Need need) {
  return load(file.format->read(input_file(settings, file.path)), file.path.string(), settings,
              warn, need);
}

PackingReport load(ParsedFile parsed, const std::string& name, const Settings& settings,
                   const Warn& warn, Need need) {
  for (const std::string& warning : parsed.warnings) warn(warning);
  check_grains(parsed, name);
  const Unit unit =
      settings.find("unit") != nullptr ? read_unit(settings) : parsed.unit.value_or(Unit{});
  if (parsed.unit && parsed.unit != unit) change_unit(parsed, unit);

  const std::optional<Cut> cut = read_cut(parsed, name, settings, unit, warn);
  const Setting* tile = settings.find("tile");
  const Settings& of_file = cut ? cut->of_file : settings;
  if (cut) need = Need::grains;
  if (tile != nullptr) {
    check_cell_is_kept(parsed, name, of_file);
    need = Need::container;
  }
  PackingReport report = to_report(std::move(parsed), name, of_file, unit, warn, need);
  if (tile != nullptr) {
    if (find_container(of_file) != nullptr) warn_of_empty_room(report.packing, name, warn);
    apply_tile(*tile, report);
  }
  if (cut) {
    if (!report.source->has_container) check_fit(report.packing, name);
    apply_cut(cut->container, report, warn);
  }
  return report;
}

}  // namespace grainpack
