// What every starter deck sets up, in SI units.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "dem/measure/loaded_contacts.hpp"
#include "dem/mesh/triangle.hpp"
#include "dem/options/outputs.hpp"
#include "dem/report/packing_report.hpp"

namespace grainpack {

struct FlatWall {
  int axis = 0;
  double at = 0;
  /// 1 if the grains lie above it on its axis, and -1 if below.
  int facing = 1;
};

/// What a deck has for all grains, or for each species if their contacts differ.
struct DeckMaterial {
  /// Ends the names of its variables and fixes. Empty for all grains.
  std::string suffix;
  std::string name;
  Material material;
  Friction friction;

  std::string group() const { return suffix.empty() ? "all" : "species" + suffix; }
  /// The text with the suffix for each @.
  std::string fill(std::string_view text) const;
};

struct Scene {
  /// Metres per length of the packing file.
  double scale = 1;
  /// With no fill height. Where that is a wall, it is the top of the bounds, or else `lid`. Its
  /// obstacles are not in metres, as those below are.
  Container container;
  /// The container's bounds, with room beyond the walls.
  Domain box;
  /// Where a round container or a mesh is closed off, along the up axis.
  std::optional<double> lid;
  /// The lid among them.
  std::vector<FlatWall> flat_walls;
  /// Of the round wall.
  Vec3 centre;
  double radius = 0;
  /// With the periodic images that a grain can touch, and the core of an annulus. A mesh's
  /// triangles are still in the packing's unit.
  std::vector<Obstacle> obstacles;

  Index count = 0;
  /// The fixed grains are the first so many rows. In a DEM program, their ids are those within
  /// these ranges, ends included.
  Index fixed_rows = 0;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> fixed_ids;
  double least_diameter = 0;
  double most_diameter = 0;
  /// Of the largest clump's bounding sphere. 0 for other grains.
  double clump_diameter = 0;
  /// Among the clumps.
  bool has_single_spheres = false;
  /// The highest species, and whether any grain is of the first.
  std::uint32_t species = 1;
  bool has_first_species = true;
  /// Grains may have densities of their own, which their file holds.
  Material material;
  /// It pulls down the container's up axis. 0 if that axis is periodic, where nothing would land,
  /// or if the bed is in equilibrium without it.
  double gravity = 0;
  Friction friction;
  std::vector<DeckMaterial> materials;
  /// Whether a test moves the walls.
  bool walls_move = false;
  double time_step = 0;

  static constexpr int steps = 1000;
  /// A wall that is so many times as stiff as the grains is as good as rigid.
  static constexpr double rigid = 1e9;

  Vec3 gravity_vector() const { return Vec3{} - gravity * unit_vector(container.up); }
  bool has_clumps() const { return clump_diameter > 0; }
  bool has_periodic_axis() const { return box.periodic != std::array<bool, 3>{}; }
  bool is_mixed() const { return !materials.front().suffix.empty(); }
  const DeckMaterial& material_of(std::uint32_t number) const {
    return materials[is_mixed() ? number - 1 : 0];
  }
  /// If not, the walls' friction follows any change that the user makes to the grains'.
  bool has_own_wall_friction() const { return friction.at_walls != friction.between_grains; }
  /// How far beyond contact a neighbour list reaches.
  double skin() const { return least_diameter / 4; }
};

Scene scene_of(const PackingReport& report);

/// How many flat sides keep a round wall within about 1% of the smallest diameter, up to `most`.
int round_wall_sides(double radius, const Scene& scene, int most);

/// The name of a deck's file: the packing file's, with `ending` for its extension.
std::filesystem::path beside(const std::filesystem::path& packing_file, std::string_view ending);

/// Adds an output whose text is made from the document once that is filled.
void add_scene_file(Outputs& outputs, const std::filesystem::path& path,
                    const PackingReport& report, std::function<std::string(const Scene&)> text);

/// The walls of a mesh or a sphere, in metres, and none for other shapes. A sphere's triangles lie
/// outside it, so that they cut no grain. A mesh's come without its caps.
std::vector<Triangle> wall_triangles(const Scene& scene);
/// Those that close the openings of a mesh, if there are any.
std::vector<Triangle> cap_triangles(const Scene& scene);
/// Lines of Python that add them to the text TRIANGLES, unless the user opens them.
std::string python_caps(const Scene& scene);

/// Flat sides outside a cylinder's wall, or a disc's, in `rings` from `bottom` to `top`.
std::vector<Triangle> tube_triangles(const Scene& scene, double bottom, double top, int rings = 1);

/// Flat sides stand off a round wall by more than a stiff grain dents it, so a bed would lose its
/// load. They are moved clear of all grains, and each grain that presses on the wall gets a small
/// facet of its own.
std::vector<Triangle> seated_walls(Scene scene, const Packing& packing,
                                   std::span<const LoadedContact> contacts,
                                   std::vector<Triangle> (*walls)(const Scene&));
/// The obstacles' surfaces within `within`, in pieces that suit a periodic cell. Round ones have
/// their facets inside them, and seats like those above.
std::vector<Triangle> obstacle_triangles(const Scene& scene, const PackingReport& report,
                                         const Domain& within, bool with_cylinders = true);
/// None unless the bed bears a load, and has friction, a round wall or obstacles.
std::vector<LoadedContact> contacts_for_deck(const PackingReport& report);

/// For Python scripts: numbers between commas, and a line for each triangle.
std::string listed(Vec3 v);
std::string listed(const std::vector<Triangle>& triangles);

}  // namespace grainpack
