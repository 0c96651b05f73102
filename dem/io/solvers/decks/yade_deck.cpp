#include <fmt/format.h>

#include "dem/io/solvers/decks/scene.hpp"
#include "dem/io/solvers/solvers.hpp"

namespace grainpack {
namespace {

constexpr std::string_view script =
    R"(# A starter script from grainpack. In its folder, run: yade THIS_FILE [STEPS]
import math
import sys

import yade
from yade import pack, utils, wrapper

# All values are in SI units.
# The species and the density of each material.
DENSITIES = [{materials}]
YOUNG = {young}
POISSON = {poisson}
FRICTION = {friction}
RESTITUTION = {restitution}
GRAVITY = ({gravity})
# A tenth of the shortest Rayleigh time of any grain. It goes as sqrt(density / YOUNG).
TIME_STEP = {time_step:.4g}
STEPS = int(sys.argv[1]) if len(sys.argv) > 1 else {steps}
# Metres per length of the file.
SCALE = {scale}

sim = yade.O


def material(young, **others):
    angle = math.atan(FRICTION)
    return sim.materials.append(
        wrapper.FrictMat(young=young, poisson=POISSON, frictionAngle=angle, **others)
    )


GRAINS = [material(YOUNG, density=rho, label=f"species_{{n}}") for n, rho in DENSITIES]
# Walls are rigid and flat. YADE takes a box to be curved like the grain that it touches, which
# softens the contact by sqrt(2), and the negative modulus makes up for just that.
FACET = material({rigid:g} * YOUNG)
PLATE = material(YOUNG / (math.sqrt(0.5) - 1))
grains = pack.SpherePack()
grains.load({file:?})
# For each row of the file, its place in DENSITIES.
MATERIAL_OF = {material_of}
for row, (at, r) in enumerate(grains):
    sim.bodies.append(utils.sphere(SCALE * at, SCALE * r, material=GRAINS[MATERIAL_OF[row]]))
{boundaries}
sim.engines = [
    wrapper.ForceResetter(),
    wrapper.InsertionSortCollider(
        [wrapper.Bo1_Sphere_Aabb(), wrapper.Bo1_Box_Aabb(), wrapper.Bo1_Facet_Aabb()],{collider}
    ),
    wrapper.InteractionLoop(
        [
            wrapper.Ig2_Sphere_Sphere_ScGeom(),
            wrapper.Ig2_Box_Sphere_ScGeom(),
            wrapper.Ig2_Facet_Sphere_ScGeom(hertzian=True),
        ],
        [wrapper.Ip2_FrictMat_FrictMat_MindlinPhys(en=RESTITUTION)],
        [wrapper.Law2_ScGeom_MindlinPhys_Mindlin()],
    ),
    wrapper.NewtonIntegrator(gravity=GRAVITY, damping=0),
]
sim.dt = TIME_STEP
if STEPS > 0:
    sim.run(STEPS, True)
print(f"step {{sim.iter}}: kinetic energy {{utils.kineticEnergy():.3g}} J")
)";

std::string cell(const Scene& scene) {
  if (!scene.has_periodic_axis()) return "";
  Vec3 lengths = scene.box.extent();
  if (scene.box.dim == 2) lengths.z = 4 * scene.most_diameter;
  for (int axis = 0; axis < scene.box.dim; ++axis) {
    // The collider wants a body to span less than half of the cell, or else all of it.
    if (!scene.box.periodic[axis]) lengths[axis] *= 3;
  }
  return fmt::format(R"(
# The cell repeats on every axis, so it leaves empty space beyond any walls.
sim.periodic = True
sim.cell.setBox({})
)",
                     listed(lengths));
}

/// A box, because the infinite bounds of utils.wall can hang the collider of a periodic cell.
std::string plate(const Scene& scene, const FlatWall& wall) {
  Vec3 centre = scene.centre;
  centre[wall.axis] = wall.at - wall.facing * scene.most_diameter / 2;
  Vec3 half = 0.5 * scene.box.extent();
  if (scene.box.dim == 2) half.z = scene.most_diameter / 2;
  for (int axis = 0; axis < 3; ++axis) {
    // YADE never wraps a position, so the plate must reach as far as a grain may travel.
    if (scene.box.periodic[axis]) half[axis] *= 1e4;
  }
  half[wall.axis] = scene.most_diameter / 2;
  return fmt::format(
      "centre = ({})\nhalf = ({})\nsim.bodies.append(utils.box(centre, half, fixed=True, "
      "material=PLATE))\n",
      listed(centre), listed(half));
}

/// In rings that are short enough for a periodic cell.
std::vector<Triangle> tube(const Scene& scene) {
  const Domain& bounds = scene.container.bounds;
  const double half = scene.box.dim == 2 ? scene.most_diameter / 2 : bounds.extent().z / 2;
  return tube_triangles(scene, scene.centre.z - half, scene.centre.z + half,
                        bounds.periodic[2] ? 4 : 1);
}

std::string facets(const std::vector<Triangle>& triangles) {
  if (triangles.empty()) return "";
  return fmt::format(R"(
# Three corners to a line. A grain on an edge between facets is pushed by each of them.
TRIANGLES = """
{}"""
for line in TRIANGLES.strip().splitlines():
    v = [float(word) for word in line.split(",")]
    sim.bodies.append(utils.facet([v[0:3], v[3:6], v[6:9]], material=FACET))
)",
                     listed(triangles));
}

std::string boundaries(const Scene& scene) {
  std::string text;
  if (scene.box.dim == 2) text += "for body in sim.bodies:\n    body.state.blockedDOFs = \"zXY\"\n";
  text += cell(scene);
  for (const FlatWall& wall : scene.flat_walls) text += plate(scene, wall);
  return text + facets(scene.container.round_axes() == 2 ? tube(scene) : wall_triangles(scene));
}

/// The first sort misses a plate's contacts if it runs along an axis that the plate wraps around.
std::string collider_options(const Scene& scene) {
  if (!scene.has_periodic_axis() || scene.flat_walls.empty()) return "";
  return fmt::format("\n        allowBiggerThanPeriod=True,\n        sortAxis={},",
                     scene.flat_walls.front().axis);
}

/// The file of grains has no species or densities, so the script has them.
std::string yade_script(const Scene& scene, const std::string& file,
                        const GrainMaterials& materials) {
  std::vector<std::string> pairs;
  std::vector<std::size_t> places(scene.count);
  for (const auto& [material, grains] : materials) {
    for (const Index i : grains) places[i] = pairs.size();
    pairs.push_back(fmt::format("({}, {})", material.species, material.density));
  }
  const std::string material_of =
      materials.size() == 1
          ? "[0] * len(grains)"
          : fmt::format(R"([int(word) for word in "{}".split()])", fmt::join(places, " "));
  // The escapes of {:?} are Python's too.
  return fmt::format(
      script, fmt::arg("materials", fmt::to_string(fmt::join(pairs, ", "))),
      fmt::arg("material_of", material_of), fmt::arg("young", scene.material.young),
      fmt::arg("poisson", scene.material.poisson), fmt::arg("friction", scene.friction),
      fmt::arg("restitution", Scene::restitution), fmt::arg("rigid", Scene::rigid),
      fmt::arg("gravity", listed(scene.gravity_vector())), fmt::arg("time_step", scene.time_step),
      fmt::arg("steps", Scene::steps), fmt::arg("scale", scene.scale), fmt::arg("file", file),
      fmt::arg("boundaries", boundaries(scene)), fmt::arg("collider", collider_options(scene)));
}

}  // namespace

void add_yade_deck(const std::filesystem::path& path, const PackingReport& report,
                   Outputs& outputs) {
  add_scene_file(outputs, beside(path, ".yade.py"), report,
                 [&report, file = path.filename().string()](const Scene& scene) {
                   return yade_script(scene, file, grain_materials(report));
                 });
}

}  // namespace grainpack
