#include <fmt/format.h>

#include <algorithm>

#include "dem/io/solvers/cell.hpp"
#include "dem/io/solvers/decks/lammps_commands.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "dem/model/errors.hpp"

namespace grainpack {
namespace {

constexpr std::string_view contact_law =
    "hertz/material ${young} ${restitution} ${poisson} &\n"
    "  tangential mindlin NULL 1 ${friction} damping tsuji";

/// Versions of LAMMPS differ in what hertz/material means at a wall, so the stiffness is spelt out.
constexpr std::string_view wall_stiffness = R"(
# Hertz and Mindlin, against a rigid wall.
variable wall_kn equal 4/3*v_young/(1-v_poisson^2)
variable wall_kt equal 4*v_young/((1+v_poisson)*(2-v_poisson))
)";
constexpr std::string_view wall_law =
    "hertz ${wall_kn} ${restitution} &\n"
    "  tangential mindlin ${wall_kt} 1 ${friction} damping tsuji";

std::string wall_commands(const Scene& scene) {
  const Container& container = scene.container;
  const Domain& bounds = container.bounds;
  std::string text(has_walls(container) ? wall_stiffness : "");
  if (container.kind->faceted) {
    text +=
        "print \"WARNING: this deck has no mesh walls, so it walls the mesh's bounding box and "
        "leaves gravity out. The LIGGGHTS and YADE decks have the mesh.\"\n";
  }
  for (int axis = container.round_axes(); axis < bounds.dim; ++axis) {
    if (bounds.periodic[axis]) continue;
    text += fmt::format("fix {0}walls all wall/gran granular {1} {0}plane {2} {3}\n", "xyz"[axis],
                        wall_law, bounds.low[axis], bounds.high[axis]);
  }
  if (scene.lid) {
    text += fmt::format("fix lid all wall/gran granular {} {}plane NULL {}\n", wall_law,
                        "xyz"[container.up], *scene.lid);
  }
  if (container.round_axes() == 0) return text;
  const auto [x, y, z] = scene.centre;
  text += container.round_axes() == 3
              ? fmt::format("region round sphere {} {} {} {}", x, y, z, scene.radius)
              : fmt::format("region round cylinder z {} {} {} INF INF", x, y, scene.radius);
  return text + fmt::format(
                    " side in units box\n"
                    "fix round all wall/gran/region granular {} region round\n",
                    wall_law);
}

std::string deck(Scene scene, const std::string& data_word) {
  // Without its walls the bed would fall apart.
  if (scene.container.kind->faceted) scene.gravity = 0;
  return fmt::format(R"(# A starter deck from grainpack. In its folder, run: lmp -in THIS_FILE
{}atom_style sphere
comm_modify vel yes
{}
pair_style granular
pair_coeff * * {}
{}
{})",
                     opening_commands(scene), loading_commands(scene, data_word), contact_law,
                     wall_commands(scene), motion_commands(scene));
}

}  // namespace

void add_lammps_deck(const std::filesystem::path& path, const PackingReport& report,
                     Outputs& outputs) {
  // LAMMPS rewrites other characters as it reads a command, and then misses the file.
  const std::string name = path.filename().string();
  if (std::ranges::any_of(name, [](unsigned char c) { return c > 127; })) {
    throw InputError(fmt::format(
        "a LAMMPS deck cannot name {:?}: it takes only ASCII; choose another name", name));
  }
  add_scene_file(outputs, beside(path, ".lammps.in"), report,
                 [word = command_word(path)](const Scene& scene) { return deck(scene, word); });
}

}  // namespace grainpack
