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
DENSITY = {density}
YOUNG = {young}
POISSON = {poisson}
FRICTION = {friction}
RESTITUTION = {restitution}
GRAVITY = ({gravity})
# A tenth of the smallest grain's Rayleigh time. It goes as sqrt(DENSITY / YOUNG).
TIME_STEP = {time_step:.4g}
STEPS = int(sys.argv[1]) if len(sys.argv) > 1 else {steps}
# Metres per length of the file.
SCALE = {scale}

sim = yade.O


def material(young):
    angle = math.atan(FRICTION)
    return wrapper.FrictMat(density=DENSITY, young=young, poisson=POISSON, frictionAngle=angle)


GRAIN = sim.materials.append(material(YOUNG))
# Walls are rigid and flat. YADE takes a box to be curved like the grain that it touches, which
# softens the contact by sqrt(2), and the negative modulus makes up for just that.
FACET = sim.materials.append(material(1e9 * YOUNG))
PLATE = sim.materials.append(material(YOUNG / (math.sqrt(0.5) - 1)))
grains = pack.SpherePack()
grains.load({file:?})
sim.bodies.append([utils.sphere(SCALE * at, SCALE * r, material=GRAIN) for at, r in grains])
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

std::string listed(Vec3 v) { return fmt::format("{}, {}, {}", v.x, v.y, v.z); }

bool has_periodic_axis(const Scene& scene) { return scene.box.periodic != std::array<bool, 3>{}; }

std::string cell(const Scene& scene) {
  if (!has_periodic_axis(scene)) return "";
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

/// Flat sides outside the circle, in rings that are short enough for a periodic cell.
std::string tube(const Scene& scene) {
  const Domain& bounds = scene.container.bounds;
  const double half = scene.box.dim == 2 ? scene.most_diameter / 2 : bounds.extent().z / 2;
  return fmt::format(R"(
SIDES, RINGS = {}, {}
AXIS_X, AXIS_Y = {}, {}
BOTTOM, TOP = {}, {}
RADIUS = {} / math.cos(math.pi / SIDES)


def corner(side, ring):
    angle = 2 * math.pi * side / SIDES
    z = BOTTOM + (TOP - BOTTOM) * ring / RINGS
    return (AXIS_X + RADIUS * math.cos(angle), AXIS_Y + RADIUS * math.sin(angle), z)


for side in range(SIDES):
    for ring in range(RINGS):
        a, b = corner(side, ring), corner(side + 1, ring)
        c, d = corner(side + 1, ring + 1), corner(side, ring + 1)
        sim.bodies.append([utils.facet(t, material=FACET) for t in ([a, b, c], [a, c, d])])
)",
                     round_wall_sides(scene, 512), bounds.periodic[2] ? 4 : 1, scene.centre.x,
                     scene.centre.y, scene.centre.z - half, scene.centre.z + half, scene.radius);
}

std::string facets(const std::vector<Triangle>& triangles) {
  if (triangles.empty()) return "";
  std::string text = "\n# Three corners to a line.\nTRIANGLES = \"\"\"\n";
  for (const auto& [a, b, c] : triangles) {
    text += fmt::format("{}, {}, {}\n", listed(a), listed(b), listed(c));
  }
  return text + R"("""
for line in TRIANGLES.strip().splitlines():
    v = [float(word) for word in line.split(",")]
    sim.bodies.append(utils.facet([v[0:3], v[3:6], v[6:9]], material=FACET))
)";
}

std::string boundaries(const Scene& scene) {
  std::string text;
  if (scene.box.dim == 2) text += "for body in sim.bodies:\n    body.state.blockedDOFs = \"zXY\"\n";
  text += cell(scene);
  for (const FlatWall& wall : scene.flat_walls) text += plate(scene, wall);
  return text + (scene.container.round_axes() == 2 ? tube(scene) : facets(wall_triangles(scene)));
}

/// The first sort misses a plate's contacts if it runs along an axis that the plate wraps around.
std::string collider_options(const Scene& scene) {
  if (!has_periodic_axis(scene) || scene.flat_walls.empty()) return "";
  return fmt::format("\n        allowBiggerThanPeriod=True,\n        sortAxis={},",
                     scene.flat_walls.front().axis);
}

std::string yade_script(const Scene& scene, const std::string& file) {
  const Material& material = scene.material;
  // The escapes of {:?} are Python's too.
  return fmt::format(
      script, fmt::arg("density", material.density), fmt::arg("young", material.young),
      fmt::arg("poisson", material.poisson), fmt::arg("friction", scene.friction),
      fmt::arg("restitution", Scene::restitution),
      fmt::arg("gravity", listed(Vec3{} - scene.gravity * unit_vector(scene.container.up))),
      fmt::arg("time_step", scene.time_step), fmt::arg("steps", Scene::steps),
      fmt::arg("scale", scene.scale), fmt::arg("file", file),
      fmt::arg("boundaries", boundaries(scene)), fmt::arg("collider", collider_options(scene)));
}

}  // namespace

void add_yade_deck(const std::filesystem::path& path, const PackingReport& report,
                   Outputs& outputs) {
  add_scene_file(
      outputs, beside(path, ".yade.py"), report,
      [file = path.filename().string()](const Scene& scene) { return yade_script(scene, file); });
}

}  // namespace grainpack
