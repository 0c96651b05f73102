"""Separates spheres of diameter 1 in a periodic cube with JAX-MD's FIRE minimiser.

Usage: jax_md_peer.py COUNT SIDE FILE. FILE gets the seconds of the solve, and then the centres.
The exit status is 127 if the packages jax and jax-md are not installed.

JAX-MD is given every advantage: single precision, a start that is sorted by cells, and no clock
while it compiles.
"""

import importlib.util
import sys
import time
from pathlib import Path

if (package := importlib.util.find_spec("jax_md")) is None:
    sys.exit(127)
# Running the package's own start would load its libraries for neural networks.
sys.modules["jax_md"] = importlib.util.module_from_spec(package)

import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402
import numpy as np  # noqa: E402
from jax_md import minimize, partition, space  # noqa: E402

Neighbors = partition.NeighborList
State = minimize.FireDescentState
Carried = tuple[State, Neighbors]

# As in grainpack, the spheres are a little too large, so that the true ones part early.
INFLATED = 1.001
SKIN = 0.3
# Of 0.4, 0.5, 0.6 and 0.7, this needs the fewest steps at a solid fraction of 0.62.
LONGEST_TIME_STEP = 0.5
STEPS_BETWEEN_CHECKS = 20
MOST_ROUNDS = 300
# Beyond any error of a distance in single precision, in a cube of a million spheres.
ROUNDING = 3e-5


def separate(count: int, side: float) -> tuple[float, jax.Array]:
    displacement, shift = space.periodic(jnp.float32(side))
    search = partition.neighbor_list(displacement, jnp.float32(side), INFLATED, SKIN, 1.2)

    def branches(centres: jax.Array, neighbors: Neighbors) -> tuple[jax.Array, jax.Array]:
        towards = space.map_neighbor(displacement)(centres, centres[neighbors.idx])
        lengths = jnp.maximum(jnp.linalg.norm(towards, axis=-1), 1e-6)
        return towards, jnp.where(neighbors.idx == count, INFLATED, lengths)

    def forces(centres: jax.Array, neighbors: Neighbors) -> jax.Array:
        towards, lengths = branches(centres, neighbors)
        return (jnp.minimum(1 - INFLATED / lengths, 0)[..., None] * towards).sum(axis=1)

    begin, fire = minimize.fire_descent(forces, shift, dt_start=0.2, dt_max=LONGEST_TIME_STEP)

    def run_round(state: State, neighbors: Neighbors) -> tuple[State, Neighbors, jax.Array]:
        def step(carried: Carried, _: None) -> tuple[Carried, None]:
            moved = fire(carried[0], neighbors=carried[1])
            return (moved, carried[1].update(moved.position)), None

        (state, neighbors), _ = jax.lax.scan(step, (state, neighbors), length=STEPS_BETWEEN_CHECKS)
        return state, neighbors, branches(state.position, neighbors)[1].min()

    start = side * np.random.default_rng(1).random((count, 3), dtype=np.float32)
    start = jnp.asarray(start[np.lexsort(np.floor(start / (INFLATED + SKIN)).T)])
    neighbors = search.allocate(start)
    state = begin(start, neighbors=neighbors)
    seconds = 0.0
    for done in range(MOST_ROUNDS):
        # The random start has crowded spots. After it, shorter rows will do.
        if done == 1:
            neighbors = search.allocate(state.position)
        if done <= 1:
            compiled = jax.jit(run_round).lower(state, neighbors).compile()
            jax.block_until_ready(compiled(state, neighbors))
        before = time.perf_counter()
        state, neighbors, nearest = jax.block_until_ready(compiled(state, neighbors))
        seconds += time.perf_counter() - before
        if nearest > 1 + ROUNDING:
            return seconds, state.position
    sys.exit("JAX-MD has left overlaps")


if __name__ == "__main__":
    seconds, centres = separate(int(sys.argv[1]), float(sys.argv[2]))
    np.savetxt(Path(sys.argv[3]), np.asarray(centres), "%.9g", header=str(seconds), comments="")
