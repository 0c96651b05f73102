"""Solids from their definitions, and STL files from their bytes. Nothing here uses the product."""

import re
from itertools import product
from pathlib import Path

import numpy as np

SHAPES = ["sphere", "dimer:1.4", "rod:3", "ellipsoid:1,2,3", "capsule:2", "cylinder:1", "cube"]
BALL = 4 * np.pi / 3


def gauge(shape, points):
    """Below 1 inside a shape that has the volume of a sphere of radius 1, and above 1 outside."""
    name, _, numbers = shape.partition(":")
    x, y, z = np.abs(points).T
    if name == "ellipsoid":
        axes = np.array([float(word) for word in numbers.split(",")])
        return np.linalg.norm(points / axes, axis=1) * np.prod(axes) ** (1 / 3)
    if name == "cube":
        return np.max(np.abs(points), axis=1) / (BALL / 8) ** (1 / 3)
    if name == "cylinder":
        radius = (BALL / (2 * np.pi * float(numbers))) ** (1 / 3)
        return np.maximum(np.hypot(x, y), z / float(numbers)) / radius
    if name == "capsule":
        shaft = float(numbers) - 1
        radius = (BALL / (BALL + 2 * np.pi * shaft)) ** (1 / 3)
        return np.hypot(np.hypot(x, y), np.maximum(z - shaft * radius, 0)) / radius
    return np.linalg.norm(points, axis=1)


def to_own_frame(quaternion, points):
    w, v = quaternion[0], -quaternion[1:]
    return points + 2 * np.cross(v, np.cross(v, points) + w * points)


def cell_of(bed):
    container = bed.summary["container"]
    low, high = (np.append(container[end], 0.0)[:3] for end in ("min", "max"))
    return low, high, np.append(container["periodic"], False)[:3].astype(bool)


def gauges(bed, shape, points):
    """Of each row of a bed at each point, by the nearest of its periodic images."""
    low, high, periodic = cell_of(bed)
    shifts = np.array(list(product(*[(-1, 0, 1) if wraps else (0,) for wraps in periodic])))
    found = np.full((len(bed), len(points)), np.inf)
    for row, shift in product(range(len(bed)), shifts):
        arms = (points - bed.positions[row] - shift * (high - low)) / bed.radii[row]
        near = np.flatnonzero(np.einsum("ij,ij->i", arms, arms) < 4)
        own = gauge(shape, to_own_frame(bed.orientations[row], arms[near]))
        found[row, near] = np.minimum(found[row, near], own)
    return found


def binary_stl(path):
    layout = [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")]
    facets = np.fromfile(path, dtype=layout, offset=84)
    assert np.fromfile(path, dtype="<u4", offset=80, count=1) == len(facets)
    return facets["corners"].astype(float)


def text_stl(path):
    solids = re.findall(r"^solid (\w+)\n(.*?)^endsolid \1\n", Path(path).read_text(), re.M | re.S)
    assert len(dict(solids)) == len(solids)
    return {
        name: np.loadtxt(re.findall(r"vertex (.*)", text)).reshape(-1, 3, 3)
        for name, text in solids
    }


def indexed(triangles):
    vertices, places = np.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)
    return vertices, places.reshape(-1, 3)


def is_watertight(triangles):
    """Whether each edge runs exactly once in each sense."""
    vertices, faces = indexed(triangles)
    start, end = faces.ravel(), np.roll(faces, 1, axis=1).ravel()
    forth, back = np.sort(start * len(vertices) + end), np.sort(end * len(vertices) + start)
    return np.array_equal(forth, back) and np.all(np.diff(forth) > 0)


def euler_characteristic(triangles):
    return len(indexed(triangles)[0]) - len(triangles) // 2


def volume(triangles):
    return np.linalg.det(triangles - triangles[0, 0]).sum() / 6


def area(triangles):
    a, b, c = triangles.transpose(1, 0, 2)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def windings(triangles, points):
    """How many shells each point is in, by van Oosterom and Strackee's solid angles."""
    found = []
    for point in points:
        rays = triangles - point
        rays /= np.linalg.norm(rays, axis=2, keepdims=True)
        cosines = np.einsum("ijk,ijk->i", rays, np.roll(rays, 1, axis=1))
        found.append(np.arctan2(np.linalg.det(rays), 1 + cosines).sum() / (2 * np.pi))
    return np.rint(found).astype(int)


def prism_obj(outline, low, high, is_closed=True):
    """An outline that is star-shaped about its first corner, from one z to another."""
    count = len(outline)
    lines = [f"v {x} {y} {z}" for z in (low, high) for x, y in outline]
    for k in range(count):
        after = (k + 1) % count
        lines.append(f"f {k + 1} {after + 1} {count + after + 1} {count + k + 1}")
        if is_closed and k >= 2:
            lines += [f"f 1 {k + 1} {k}", f"f {count + 1} {count + k} {count + k + 1}"]
    return "\n".join(lines) + "\n"
