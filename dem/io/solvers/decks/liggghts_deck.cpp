#include <fmt/format.h>

#include "dem/files/mesh_file.hpp"
#include "dem/io/solvers/cell.hpp"
#include "dem/io/solvers/decks/lammps_commands.hpp"
#include "dem/io/solvers/decks/scene.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "dem/options/outputs.hpp"

namespace grainpack {
namespace {

constexpr std::string_view liggghts_law = "model hertz tangential history";

std::string stl(const Scene& scene, const PackingReport& report) {
  const std::vector<Triangle> triangles =
      scene.container.round_axes() == 3
          ? seated_walls(scene, report.packing, contacts_for_deck(report), wall_triangles)
          : wall_triangles(scene);
  const char* first =
      triangles.empty() ? "solid unused: the deck needs no triangles\n" : "solid walls\n";
  return first + stl_facets(triangles) + "endsolid\n";
}

std::string liggghts_walls(const Scene& scene, const std::string& stl_word) {
  const std::uint32_t type = scene.species + 1;
  std::string text;
  for (const auto& [axis, at, facing] : scene.flat_walls) {
    text += fmt::format("fix {0}{1} all wall/gran {2} primitive type {3} {0}plane {4}\n",
                        "xyz"[axis], facing > 0 ? "low" : "high", liggghts_law, type, at);
  }
  const int round_axes = scene.container.round_axes();
  if (round_axes == 2) {
    text += fmt::format("fix round all wall/gran {} primitive type {} zcylinder {} {} {}\n",
                        liggghts_law, type, scene.radius, scene.centre.x, scene.centre.y);
  }
  if (round_axes == 3 || scene.container.kind->faceted) {
    // The default precision of 1e-8 m would merge the corners of a small container.
    text += fmt::format(
        "fix surface all mesh/surface file {} type {} precision {:.3g} curvature_tolerant yes\n"
        "fix walls all wall/gran {} mesh n_meshes 1 meshes surface\n",
        stl_word, type, 1e-6 * scene.least_diameter, liggghts_law);
  }
  if (!scene.has_first_species) {
    text += fmt::format(
        R"(# LIGGGHTS stops unless type 1 is in use, so it goes to a wall that acts on no grain.
group nothing type 1
fix unused nothing wall/gran {} primitive type 1 xplane {}
)",
        liggghts_law, scene.box.low.x - scene.box.extent().x);
  }
  return text;
}

std::string sphere_mass_commands(const Scene& scene) {
  // The atom style of clumps has the mass of spheres already.
  if (scene.box.dim == 3 || scene.has_clumps()) return "";
  return fmt::format(R"(
# The grains are spheres in a plane, but LIGGGHTS has given them the mass of discs.
variable sphere_mass atom 4/3*mass*r/{}
set group all mass v_sphere_mass
)",
                     scene.scale);
}

/// LIGGGHTS wants one value for each type in use, and for each pair of them.
std::string material_commands(const Scene& scene) {
  const bool walls = has_walls(scene.container);
  const std::uint32_t types = scene.species + (walls ? 1 : 0);
  const auto repeated = [](std::string_view value, std::uint32_t times) {
    return fmt::to_string(fmt::join(std::vector(times, value), " "));
  };
  std::vector<std::string_view> frictions;
  for (std::uint32_t pair = 0; pair < types * types; ++pair)
    frictions.emplace_back(
        std::max(pair / types, pair % types) < scene.species ? "${friction}" : "${wall_friction}");
  return fmt::format(
      R"({0}fix young all property/global youngsModulus peratomtype {1}
fix poisson all property/global poissonsRatio peratomtype {2}
fix friction all property/global coefficientFriction peratomtypepair {3} {4}
fix restitution all property/global coefficientRestitution peratomtypepair {3} {5}
)",
      walls ? fmt::format("# Type {} is the walls, which are as good as rigid.\n", types) : "",
      repeated("${young}", scene.species) +
          (walls ? fmt::format(" $({:g}*v_young)", Scene::rigid) : ""),
      repeated("${poisson}", types), types, fmt::join(frictions, " "),
      repeated("${restitution}", types * types));
}

std::string liggghts_script(const Scene& scene, const PackingReport& report,
                            const std::string& data_word, const std::string& stl_word,
                            const std::string& masses_word) {
  return fmt::format(
      R"(# A starter deck from grainpack. In its folder, run: liggghts -in THIS_FILE
{}atom_style {}
atom_modify map array
communicate single vel yes
# Without these, young must lie between 5e6 and 1e9.
soft_particles yes
hard_particles yes
{}{}
{}pair_style gran {}
pair_coeff * *
{}
{}{}{}{})",
      opening_commands(scene), scene.has_clumps() ? "hybrid granular molecular" : "granular",
      loading_commands(scene, data_word), sphere_mass_commands(scene), material_commands(scene),
      liggghts_law, liggghts_walls(scene, stl_word),
      neighbor_commands(scene, report, liggghts_dialect),
      wind_up_commands(report, "omegax 0 omegay 0 omegaz 0"),
      motion_commands(scene, masses_word, liggghts_dialect), starter_run(scene));
}

void add_deck_that_loads(const std::filesystem::path& data, const std::filesystem::path& path,
                         const PackingReport& report, Outputs& outputs) {
  const std::filesystem::path walls = beside(path, ".liggghts.stl");
  add_scene_file(
      outputs, beside(path, ".liggghts.in"), report,
      [&report, data_word = command_word(data), stl_word = command_word(walls),
       masses = add_masses_file(path, report, liggghts_dialect, outputs)](const Scene& scene) {
        return liggghts_script(scene, report, data_word, stl_word, masses);
      });
  // Outputs are named before the container is known, so this one is there even if it is empty.
  add_scene_file(outputs, walls, report,
                 [&report](const Scene& scene) { return stl(scene, report); });
}

}  // namespace

void add_liggghts_deck(const std::filesystem::path& path, const PackingReport& report,
                       Outputs& outputs) {
  add_deck_that_loads(path, path, report, outputs);
}

void add_second_liggghts_deck(const std::filesystem::path& path, const PackingReport& report,
                              Outputs& outputs) {
  if (!report.packing.has_clumps()) return add_liggghts_deck(path, report, outputs);
  const std::filesystem::path data = beside(path, ".liggghts.data");
  outputs.add(data,
              [&report](const std::filesystem::path& file) { write_liggghts_data(file, report); });
  add_deck_that_loads(data, path, report, outputs);
}

}  // namespace grainpack
