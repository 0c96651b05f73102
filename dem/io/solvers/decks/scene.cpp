#include "dem/io/solvers/decks/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numbers>

#include "dem/files/shared_file.hpp"
#include "dem/io/formats/write_rows.hpp"
#include "dem/job/bodies.hpp"
#include "dem/job/whole_bed.hpp"
#include "dem/model/errors.hpp"

namespace grainpack {
namespace {

/// The time in which a surface wave goes half way round a grain. Hertz contacts are stable well
/// below it.
double rayleigh_time(double diameter, double density, const Material& material) {
  const double shear_modulus = material.young / (2 * (1 + material.poisson));
  return std::numbers::pi * diameter / 2 * std::sqrt(density / shear_modulus) /
         (0.1631 * material.poisson + 0.8766);
}

Container container_in_metres(const Packing& packing) {
  Container container = packing.container;
  Domain& bounds = container.bounds;
  const int up = container.up;
  if (packing.has_lid() && container.is_flat_across(container.up)) {
    bounds = container.filled_bounds();
  } else if (!traits(packing.state).has_lid && container.fill_height &&
             up >= container.round_axes() && !bounds.periodic[up]) {
    // The top of a settled bed is free, and may reach above the rim.
    for (Index i = 0; i < packing.count(); ++i) {
      bounds.high[up] = std::max(bounds.high[up], packing.grains[i].position[up] +
                                                      reach_along(packing, i, unit_vector(up)));
    }
    bounds.high[up] = packing.processes().max(bounds.high[up]);
  }
  container.fill_height.reset();
  bounds.low = packing.unit.metres() * bounds.low;
  bounds.high = packing.unit.metres() * bounds.high;
  return container;
}

std::vector<Obstacle> obstacles_in_metres(const Packing& packing, const Scene& scene) {
  const Vec3 reach = (scene.most_diameter + scene.skin()) * Vec3{1, 1, 1};
  const Box room{scene.container.bounds.low - reach, scene.container.bounds.high + reach};
  std::vector<Obstacle> near;
  for (Obstacle obstacle : placed_obstacles(packing.container, 1)) {
    obstacle.core = {scene.scale * obstacle.core.low, scene.scale * obstacle.core.high};
    obstacle.radius *= scene.scale;
    if (squared_gap(obstacle.bounds(), room) == 0) near.push_back(obstacle);
  }
  return near;
}

std::vector<std::pair<std::uint64_t, std::uint64_t>> fixed_id_ranges(const Packing& packing) {
  std::vector<std::pair<std::uint64_t, bool>> rows;
  for (const std::uint64_t id : positive_int_ids(packing.ids, packing.processes()))
    rows.emplace_back(id, std::ssize(rows) < packing.fixed_rows);
  std::ranges::sort(rows);
  std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges;
  bool was_fixed = false;
  for (const auto& [id, is_fixed] : rows) {
    if (is_fixed && !was_fixed) ranges.emplace_back(id, id);
    if (is_fixed) ranges.back().second = id;
    was_fixed = is_fixed;
  }
  return ranges;
}

std::vector<DeckMaterial> deck_materials(const PackingReport& report) {
  const Packing& packing = report.packing;
  const auto has_own_contacts = [&](NamedMaterial species) {
    species.material.density = report.material.density;
    return species.material != report.material;
  };
  if (std::ranges::none_of(packing.materials, has_own_contacts))
    return {{"", "", report.material, friction_of(report.material, packing.state)}};
  std::vector<DeckMaterial> materials;
  const std::uint32_t species = species_in_bed(packing);
  for (std::uint32_t k = 0; k < species; ++k) {
    const auto& [name, material] = packing.materials[k];
    materials.push_back(
        {fmt::format("_{}", k + 1), name, material, friction_of(material, packing.state)});
  }
  return materials;
}

}  // namespace

std::string DeckMaterial::fill(std::string_view text) const {
  std::string filled;
  for (const char letter : text) filled += letter == '@' ? suffix : std::string(1, letter);
  return filled;
}

Scene scene_of(const PackingReport& report) {
  const Packing& packing = report.packing;
  lm::Communicator& processes = packing.processes();
  Scene scene{.scale = packing.unit.metres(),
              .container = container_in_metres(packing),
              .count = rows_in_bed(packing),
              .species = species_in_bed(packing),
              .has_first_species = !bed_has(packing, packing.species) ||
                                   processes.any(std::ranges::count(packing.species, 1U) > 0),
              .material = report.material,
              .materials = deck_materials(report)};
  scene.fixed_rows = packing.fixed_rows;
  if (packing.fixed_rows > 0) scene.fixed_ids = fixed_id_ranges(packing);
  const auto [least, most] =
      range_in_bed(packing, packing.count(), [&](Index i) { return packing.grains[i].radius; });
  scene.least_diameter = 2 * least * scene.scale;
  scene.most_diameter = 2 * most * scene.scale;
  for (const Body& body : packing.bodies) {
    const GrainShape& shape = packing.shape_of(body);
    double& diameter = shape.is_clump() ? scene.clump_diameter : scene.most_diameter;
    diameter = std::max(diameter, 2 * body.radius * shape.bounding_radius * scene.scale);
    scene.has_single_spheres = scene.has_single_spheres || shape.is_single_sphere();
  }
  scene.time_step = std::numeric_limits<double>::infinity();
  for (Index i = 0; i < packing.count(); ++i) {
    const double time = rayleigh_time(2 * packing.grains[i].radius * scene.scale,
                                      packing.density_of(i, report.material),
                                      packing.material_of(i, report.material));
    scene.time_step = std::min(scene.time_step, time / 10);
  }
  scene.time_step = processes.min(scene.time_step);
  scene.clump_diameter = processes.max(scene.clump_diameter);
  scene.has_single_spheres = processes.any(scene.has_single_spheres);

  const Container& container = scene.container;
  const Domain& bounds = container.bounds;
  const bool weightless = bounds.periodic[container.up] ||
                          (traits(packing.state).bears_load && !traits(packing.state).settles);
  scene.gravity = weightless ? 0 : scene.material.gravity;
  scene.friction = friction_of(report.material, packing.state);
  scene.centre = 0.5 * (bounds.low + bounds.high);
  scene.radius = bounds.extent().x / 2;
  scene.obstacles = obstacles_in_metres(packing, scene);
  scene.box = bounds;
  // Flat facets stand a little outside a round wall.
  const double room = scene.most_diameter + (container.round_axes() > 0 ? scene.radius / 50 : 0);
  for (int axis = 0; axis < bounds.dim; ++axis) {
    if (bounds.periodic[axis]) continue;
    scene.box.low[axis] -= room;
    scene.box.high[axis] += room;
    if (!container.is_flat_across(axis)) continue;
    scene.flat_walls.push_back({axis, bounds.low[axis], 1});
    scene.flat_walls.push_back({axis, bounds.high[axis], -1});
  }
  if (packing.vessel().fill_height && !container.is_flat_across(container.up)) {
    const int up = container.up;
    scene.lid = scene.scale * packing.container.filled_bounds().high[up];
    scene.flat_walls.push_back({up, *scene.lid, -1});
  }
  return scene;
}

std::vector<LoadedContact> contacts_for_deck(const PackingReport& report) {
  const Packing& packing = report.packing;
  if (packing.part || !traits(packing.state).bears_load ||
      (!packing.has_friction && packing.container.round_axes() == 0 &&
       !packing.container.obstacles))
    return {};
  return loaded_contacts(packing, report.material, report.threads);
}

int round_wall_sides(double radius, const Scene& scene, int most) {
  // The corners of a polygon of n sides stand R (pi / n)^2 / 2 outside its circle.
  const double sides = std::numbers::pi * std::sqrt(50 * radius / scene.least_diameter);
  return static_cast<int>(std::clamp<double>(std::ceil(sides), 32, most));
}

std::string listed(Vec3 v) { return fmt::format("{}, {}, {}", v.x, v.y, v.z); }

std::string listed(const std::vector<Triangle>& triangles) {
  std::string text;
  for (const auto& [a, b, c] : triangles) {
    text += fmt::format("{}, {}, {}\n", listed(a), listed(b), listed(c));
  }
  return text;
}

std::filesystem::path beside(const std::filesystem::path& packing_file, std::string_view ending) {
  if (std::filesystem::is_other(packing_file)) {
    throw InputError(
        fmt::format("a deck cannot load {}, which is not a file; name one, or leave out --decks",
                    packing_file.string()));
  }
  return std::filesystem::path(packing_file).replace_extension(ending);
}

void add_scene_file(Outputs& outputs, const std::filesystem::path& path,
                    const PackingReport& report, std::function<std::string(const Scene&)> text) {
  outputs.add_shared(path, [&report, text = std::move(text)](const std::filesystem::path& file) {
    const std::string whole = text(scene_of(report));
    write_sections(file, report.packing, [&](Sections& sections) { sections.add_once(whole); });
  });
}

}  // namespace grainpack
