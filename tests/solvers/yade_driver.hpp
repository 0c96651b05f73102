#pragma once

#include <string_view>

namespace grainpack::test {

/// A Python program that runs a starter script, and saves the grains at the start and after some
/// steps. It imports YADE as a library, because YADE's launcher listens on two ports.
inline constexpr std::string_view yade_driver = R"(
import runpy
import sys

import yade
from yade import export, pack, wrapper


def save(name, rows):
    with open(name, "w") as file:
        print("ITEM: ATOMS", file=file)
        for row in rows:
            print(*row, file=file)


def states(grains):
    return [[b.id + 1, b.state.mass, *b.state.pos, b.shape.radius] for b in grains]


script, steps = sys.argv[1], int(sys.argv[2])
sys.argv = [script, "0"]
runpy.run_path(script)

sim = yade.O
grains = [body for body in sim.bodies if isinstance(body.shape, wrapper.Sphere)]
start = states(grains)
sim.step()
# YADE keeps the weight apart from the contact forces.
gravity = sim.engines[-1].gravity
forces = [sim.forces.f(b.id) + b.state.mass * gravity for b in grains]
save("start.dump", [[*row, *force] for row, force in zip(start, forces)])
sim.run(steps, True)
save("end.dump", [[*row, 0, 0, 0] for row in states(grains)])

saved = pack.SpherePack()
saved.fromSimulation()
saved.save("saved.txt")
export.text("exported.txt")
)";

}  // namespace grainpack::test
