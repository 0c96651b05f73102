// Python programs that load a starter script, carry out a `Trial`, and save its frames as LAMMPS
// would. Each follows `driver_opening`, and lines that set TRIAL and MOTIONS.
#pragma once

#include <string_view>

namespace grainpack::test {

/// A frame's forces are those that the step after it works out.
inline constexpr std::string_view driver_opening = R"(
import runpy
import sys

sys.argv = ["deck", "0"]
steps, steps_per_frame, step_share = TRIAL


def record(states, forces, advance, at_end=lambda: None):
    with open("frames.dump", "w") as file:
        for step in range(0, steps + 1, steps_per_frame):
            rows = states()
            if step == steps:
                at_end()
            advance(1)
            print("ITEM: ATOMS", file=file)
            for row, force in zip(rows, forces()):
                print(*row, *force, file=file)
            if step < steps and steps_per_frame > 1:
                advance(steps_per_frame - 1)
)";

/// It imports YADE as a library, because YADE's launcher listens on two ports.
inline constexpr std::string_view yade_driver = R"(
import yade
from yade import export, pack, wrapper

runpy.run_path("deck")
sim = yade.O
sim.dt *= step_share
grains = [body for body in sim.bodies if isinstance(body.shape, wrapper.Sphere)]
for body, (velocity, spin) in zip(grains, MOTIONS):
    body.state.vel, body.state.angVel = velocity, spin


def state(b):
    species = b.material.label.split("_")[1]
    return [b.id, species, b.state.mass, *b.state.pos, b.shape.radius, *b.state.vel]


def forces():
    # YADE keeps the weight apart from the contact forces.
    return [sim.forces.f(b.id) + b.state.mass * sim.engines[-1].gravity for b in grains]


def save():
    saved = pack.SpherePack()
    saved.fromSimulation()
    saved.save("saved.txt")
    export.text("exported.txt")


def advance(count):
    for _ in range(count):
        sim.step()


record(lambda: [state(b) for b in grains], forces, advance, save)
)";

inline constexpr std::string_view kratos_driver = R"(
import KratosMultiphysics as kratos

deck = runpy.run_path("deck")
deck["settings"]["MaxTimeStep"] *= step_share
bed = deck["Bed"](kratos.Model(), kratos.Parameters(deck["json"].dumps(deck["settings"])))
bed.Initialize()
nodes = list(bed.spheres_model_part.Nodes)
for node, (velocity, spin) in zip(nodes, MOTIONS):
    node.SetSolutionStepValue(kratos.VELOCITY, velocity)
    node.SetSolutionStepValue(kratos.ANGULAR_VELOCITY, spin)
species = {
    node.Id: (part.Name.split("_") + ["1"])[2]
    for part in bed.spheres_model_part.SubModelParts
    for node in part.Nodes
}


def state(n):
    value = n.GetSolutionStepValue
    mass, radius, velocity = value(kratos.NODAL_MASS), value(kratos.RADIUS), value(kratos.VELOCITY)
    return [n.Id, species[n.Id], mass, n.X, n.Y, n.Z, radius, *velocity]


def advance(count):
    bed.end_time = bed.time + (count - 0.5) * deck["settings"]["MaxTimeStep"]
    bed.RunSolutionLoop()


record(
    lambda: [state(n) for n in nodes],
    lambda: [n.GetSolutionStepValue(kratos.TOTAL_FORCES) for n in nodes],
    advance,
)
bed.Finalize()
)";

}  // namespace grainpack::test
