"""A packing as PyVista's data. Only `to_pyvista` imports this, so PyVista stays optional."""

import os
from pathlib import Path

import numpy as np
import pyvista
from numpy.typing import NDArray

from grainpack._errors import InputError

_Mesh = tuple[NDArray[np.float64], NDArray[np.int64]]

# With 320 triangles or 32 sides, a face is within 2% of the radius from the true surface.
_SPHERE_SUBDIVISIONS = 2
_DISC_SIDES = 32


def read_cloud(file: Path) -> pyvista.PolyData:
    return pyvista.PolyData(file)


def _unit_grain(convex: NDArray[np.float64], dim: int) -> _Mesh:
    """The points and the faces of a grain of radius 1."""
    if len(convex) > 0:
        points, corners = np.unique(convex.reshape(-1, 3), axis=0, return_inverse=True)
        return points, corners.reshape(-1, 3)
    if dim == 2:
        angles = np.linspace(0, 2 * np.pi, _DISC_SIDES, endpoint=False)
        rim = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(_DISC_SIDES)])
        return rim, np.arange(_DISC_SIDES)[np.newaxis]
    ball = pyvista.Icosphere(nsub=_SPHERE_SUBDIVISIONS)
    points = np.array(ball.points, np.float64)
    return points / np.linalg.norm(points, axis=1, keepdims=True), ball.regular_faces


def _rotations(quaternions: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each, the images of the three axes as rows."""
    w, v = quaternions[:, :1, np.newaxis], quaternions[:, np.newaxis, 1:]
    twice = 2 * np.cross(v, np.eye(3))
    return np.asarray(np.eye(3) + w * twice + np.cross(v, twice))


def _check_room(cloud: pyvista.PolyData, grain: _Mesh) -> None:
    points, faces = grain
    row = sum(array[:1].nbytes for array in cloud.point_data.values())
    # The points and the faces are each held twice while they are made.
    each = 2 * (points.nbytes + 8 * faces.size) + len(points) * row
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if (needed := cloud.n_points * each) > memory:
        raise InputError(
            f"the surfaces of {cloud.n_points} grains need {needed / 2**30:.3g} GiB, "
            f"and this machine has room for those of {memory // each}; leave out surfaces=True, "
            "or cut a part out of the bed"
        )


def surfaces_of(cloud: pyvista.PolyData, convex: NDArray[np.float64], dim: int) -> pyvista.PolyData:
    """`convex` has the triangles of a convex grain, and is empty for spheres and discs."""
    points, faces = grain = _unit_grain(convex, dim)
    _check_room(cloud, grain)
    arrays = {name: np.asarray(array) for name, array in cloud.point_data.items()}
    turned = points @ _rotations(arrays["orientation"]) if len(convex) > 0 else points
    placed = turned * arrays["radius"].reshape(-1, 1, 1)
    placed += np.asarray(cloud.points)[:, np.newaxis]
    firsts = len(points) * np.arange(cloud.n_points).reshape(-1, 1, 1)
    mesh = pyvista.PolyData.from_regular_faces(
        placed.reshape(-1, 3), (faces + firsts).reshape(-1, faces.shape[1])
    )
    for name, array in arrays.items():
        mesh.point_data[name] = np.repeat(array, len(points), axis=0)
    mesh.set_active_scalars("diameter")
    return mesh
