#include <fmt/format.h>

#include "dem/files/mesh_file.hpp"
#include "dem/io/solvers/cell.hpp"
#include "dem/io/solvers/decks/lammps_commands.hpp"
#include "dem/io/solvers/decks/scene.hpp"
#include "dem/io/solvers/solvers.hpp"

namespace grainpack {
namespace {

constexpr std::string_view liggghts_law = "model hertz tangential history";

std::string stl(const Scene& scene) {
  const std::vector<Triangle> triangles = wall_triangles(scene);
  const char* first =
      triangles.empty() ? "solid unused: the deck needs no triangles\n" : "solid walls\n";
  return first + stl_facets(triangles) + "endsolid\n";
}

std::string liggghts_walls(const Scene& scene, const std::string& stl_word) {
  std::string text;
  for (const auto& [axis, at, facing] : scene.flat_walls) {
    text += fmt::format("fix {0}{1} all wall/gran {2} primitive type 2 {0}plane {3}\n", "xyz"[axis],
                        facing > 0 ? "low" : "high", liggghts_law, at);
  }
  const int round_axes = scene.container.round_axes();
  if (round_axes == 2) {
    text += fmt::format("fix round all wall/gran {} primitive type 2 zcylinder {} {} {}\n",
                        liggghts_law, scene.radius, scene.centre.x, scene.centre.y);
  }
  if (round_axes == 3 || scene.container.kind->faceted) {
    // The default precision of 1e-8 m would merge the corners of a small container.
    text += fmt::format(
        "fix surface all mesh/surface file {} type 2 precision {:.3g} curvature_tolerant yes\n"
        "fix walls all wall/gran {} mesh n_meshes 1 meshes surface\n",
        stl_word, 1e-6 * scene.least_diameter, liggghts_law);
  }
  return text;
}

std::string sphere_mass_commands(const Scene& scene) {
  if (scene.box.dim == 3) return "";
  return fmt::format(R"(
# The grains are spheres in a plane, but LIGGGHTS has given them the mass of discs.
variable sphere_mass atom 4/3*PI*r^3*{}
set group all mass v_sphere_mass
)",
                     scene.material.density);
}

/// LIGGGHTS wants one value for each type in use, and for each pair of them.
std::string material_commands(const Scene& scene) {
  const int types = has_walls(scene.container) ? 2 : 1;
  const auto repeated = [](std::string_view value, int times) {
    return fmt::to_string(fmt::join(std::vector(times, value), " "));
  };
  return fmt::format(
      R"({0}fix young all property/global youngsModulus peratomtype ${{young}}{1}
fix poisson all property/global poissonsRatio peratomtype {2}
fix friction all property/global coefficientFriction peratomtypepair {3} {4}
fix restitution all property/global coefficientRestitution peratomtypepair {3} {5}
)",
      types == 2 ? "# Type 2 is the walls, which are as good as rigid.\n" : "",
      types == 2 ? " $(1e9*v_young)" : "", repeated("${poisson}", types), types,
      repeated("${friction}", types * types), repeated("${restitution}", types * types));
}

std::string liggghts_script(const Scene& scene, const std::string& data_word,
                            const std::string& stl_word) {
  return fmt::format(R"(# A starter deck from grainpack. In its folder, run: liggghts -in THIS_FILE
{}atom_style granular
atom_modify map array
communicate single vel yes
# Without these, young must lie between 5e6 and 1e9.
soft_particles yes
hard_particles yes
{}{}
{}pair_style gran {}
pair_coeff * *
{}
{})",
                     opening_commands(scene), loading_commands(scene, data_word),
                     sphere_mass_commands(scene), material_commands(scene), liggghts_law,
                     liggghts_walls(scene, stl_word), motion_commands(scene));
}

}  // namespace

void add_liggghts_deck(const std::filesystem::path& path, const PackingReport& report,
                       Outputs& outputs) {
  const std::filesystem::path walls = beside(path, ".liggghts.stl");
  add_scene_file(outputs, beside(path, ".liggghts.in"), report,
                 [data_word = command_word(path), stl_word = command_word(walls)](
                     const Scene& scene) { return liggghts_script(scene, data_word, stl_word); });
  // Outputs are named before the container is known, so this one is there even if it is empty.
  add_scene_file(outputs, walls, report, stl);
}

}  // namespace grainpack
