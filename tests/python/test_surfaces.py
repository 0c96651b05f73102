"""The STL files of the grains and the container, against the definitions of the solids."""

import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from flow_oracles import (
    SHAPES,
    area,
    binary_stl,
    cell_of,
    euler_characteristic,
    gauges,
    indexed,
    is_watertight,
    prism_obj,
    text_stl,
    volume,
    windings,
)

import grainpack

pytestmark = pytest.mark.filterwarnings("ignore:.*(too few to represent|capped)")


def surface_of(bed, **options):
    bed.save("bed.stl", **options)
    triangles = binary_stl("bed.stl")
    assert is_watertight(triangles)
    return triangles


def solids_of(bed):
    return bed.summary["solid_fraction"] * bed.summary["container"]["volume"]


@pytest.mark.parametrize("shape", SHAPES)
def test_each_grain_is_one_shell_of_its_true_volume_and_place(shape):
    bed = grainpack.pack(shape=shape, count=12, cylinder="4,auto", porosity=0.8, gap=0.1)
    triangles = surface_of(bed)
    assert volume(triangles) == pytest.approx(solids_of(bed), rel=1e-5)
    least = gauges(bed, shape, indexed(triangles)[0]).min(axis=0)
    assert least == pytest.approx(1, abs=0.01)
    # Spheres that only touch may be joined by more than one neck.
    if shape != "rod:3":
        assert euler_characteristic(triangles) == 2 * 12


@pytest.mark.parametrize("shape", SHAPES)
def test_a_periodic_cell_holds_the_cut_grains_and_their_images(shape):
    bed = grainpack.pack(shape=shape, count=20, porosity=0.6)
    triangles = surface_of(bed, triangles=180)
    low, high, _ = cell_of(bed)
    assert triangles.min(axis=(0, 1)) == pytest.approx(low, abs=1e-6)
    assert triangles.max(axis=(0, 1)) == pytest.approx(high)
    # Vertices beside a face are moved off it, by up to a thousandth of a radius.
    assert volume(triangles) == pytest.approx(solids_of(bed), rel=1e-4)
    points = np.random.default_rng(1).uniform(low, high, (40, 3))
    least = gauges(bed, shape, points).min(axis=0)
    is_clear = np.abs(least - 1) > 0.1
    assert np.array_equal(windings(triangles, points[is_clear]), least[is_clear] < 1)


@pytest.mark.parametrize("seed", range(6))
def test_random_clumps_are_closed_and_shrink_into_themselves(seed):
    random = np.random.default_rng(seed)
    spheres = [np.array([0, 0, 0, 1.0])]
    for _ in range(random.integers(2, 9)):
        parent = spheres[random.integers(len(spheres))]
        radius, way = random.uniform(0.3, 1), random.normal(size=3)
        reach = random.uniform(0.6, 1) * (parent[3] + radius)
        spheres.append(np.append(parent[:3] + reach * way / np.linalg.norm(way), radius))
    np.savetxt("clump.txt", spheres)
    bed = grainpack.pack(shape="clump:clump.txt", count=2, box=(5, 5, 5))
    assert volume(surface_of(bed)) == pytest.approx(solids_of(bed), rel=1e-4)
    assert gauges(bed, "clump", indexed(surface_of(bed, shrink=0.01))[0]).min(axis=0).max() < 1


@pytest.mark.parametrize("offset", [0, 0.5])
def test_a_periodic_lattice_of_touching_spheres_is_watertight(offset):
    centres = np.indices((3, 3, 3)).reshape(3, -1).T + offset
    triangles = surface_of(grainpack.from_arrays(centres, 0.5, box=(3, 3, 3), periodic="xyz"))
    assert volume(triangles) == pytest.approx(27 * np.pi / 6, rel=1e-4)
    assert np.linalg.norm(triangles - np.roll(triangles, 1, axis=1), axis=2).min() > 1e-5


def test_the_least_shrink_keeps_the_grains_inside_the_facets_of_a_tube():
    bed = grainpack.pack(count=20, cylinder="3,auto")
    vertices = indexed(surface_of(bed, shrink=0.001, surface="tube.stl"))[0]
    sides = len(text_stl("tube.stl")["wall"]) / 2
    assert np.hypot(*vertices[:, :2].T).max() < 1.5 * np.cos(np.pi / sides)


def test_a_ring_keeps_its_hole():
    angles = np.arange(12) * np.pi / 6
    np.savetxt("ring.txt", [(np.cos(a), np.sin(a), 0, 0.35) for a in angles])
    bed = grainpack.pack(shape="clump:ring.txt", count=1, box=(4, 4, 4))
    assert euler_characteristic(surface_of(bed)) == 0


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("shrink", [0.003, 0.02])
def test_shrunken_grains_lie_within_the_true_ones(shape, shrink):
    bed = grainpack.pack(shape=shape, count=3, box=(3, 3, 3))
    triangles = surface_of(bed, shrink=shrink)
    assert gauges(bed, shape, indexed(triangles)[0]).min(axis=0).max() < 1 - shrink / 5
    # A clump keeps its length, and loses less.
    least = 2.5 if shape == "dimer:1.4" else 3
    share = volume(triangles) / solids_of(bed)
    assert (1 - shrink) ** 3 - 1e-5 < share < (1 - shrink) ** least + 1e-5


def test_a_shrink_that_parts_nothing_draws_a_warning_with_one_that_does():
    bed = grainpack.from_arrays([[1, 1, 1], [1.96, 1, 1]], 0.5, box=(3, 2, 2))
    with pytest.warns(grainpack.PackingWarning, match="overlap by up to 0.04") as caught:
        bed.save("bed.stl", shrink=0.01)
    enough = float(re.search(r"; (\S+) opens", str(caught[0].message))[1])
    assert windings(surface_of(bed, shrink=enough), [(1.48, 1, 1)]) == 0


def ring(centre, normal, radius):
    across = np.linalg.svd([normal])[2][1:]
    return [centre + radius * (np.cos(a) * across[0] + np.sin(a) * across[1]) for a in (1, 3, 5)]


def test_spheres_are_bridged_to_each_other_and_to_the_wall():
    bed = grainpack.pack(sizes="uniform:1,1.5", count=8, cylinder="3,auto")
    triangles = surface_of(bed, bridge=0.25)
    assert 1 < volume(triangles) / solids_of(bed) < 1.02
    contacts = []
    for (p, r), (q, s) in combinations(zip(bed.positions, bed.radii, strict=True), 2):
        distance = np.linalg.norm(q - p)
        if distance < 1.001 * (r + s):
            contacts.append((p + (q - p) * (distance + r - s) / 2 / distance, q - p, min(r, s)))
    between_grains = len(contacts)
    for p, r in zip(bed.positions, bed.radii, strict=True):
        outward = np.array([p[0], p[1], 0]) / np.hypot(p[0], p[1])
        if np.hypot(p[0], p[1]) + r > 1.499:
            contacts.append((p + 0.99 * r * outward, outward, r))
    assert len(contacts) > between_grains > 5
    for point, normal, radius in contacts:
        assert np.all(windings(triangles, ring(point, normal, 0.23 * radius)) > 0)
        assert np.all(windings(triangles, ring(point, normal, 0.27 * radius)) == 0)


def test_a_bridge_fills_the_whole_slit_between_two_faces_or_along_a_line():
    turns = [[1, 0, 0, 0]] * 2
    radius = (3 / (4 * np.pi)) ** (1 / 3)
    cubes = [[2, 2, 2], [2.4, 2.2, 3.01]]
    bed = grainpack.from_arrays(cubes, radius, orientations=turns, shape="cube", box=(5, 5, 5))
    slit = [(x, y, 2.505) for x in (1.93, 2.2, 2.47) for y in (1.73, 2.1, 2.47)]
    assert np.all(windings(surface_of(bed), slit) == 0)
    beside = (1.85, 2, 2.505)
    assert list(windings(surface_of(bed, bridge=0.2), [*slit, beside])) == [1] * 9 + [0]

    # Each is 1 wide and 2 long.
    rods = [[2, 2, 2], [3.001, 2, 2.5]]
    radius = (3 / 8) ** (1 / 3)
    bed = grainpack.from_arrays(rods, radius, orientations=turns, shape="cylinder:2", box=(5, 5, 5))
    cusps = [(2.5005, y, z) for y in (1.93, 2.07) for z in (1.6, 2.2, 2.9)]
    assert np.all(windings(surface_of(bed), cusps) == 0)
    assert np.all(windings(surface_of(bed, bridge=0.2), cusps) == 1)


@pytest.mark.parametrize("shape", SHAPES)
def test_bridges_are_closed_and_add_little_also_across_periodic_faces(shape):
    bed = grainpack.pack(shape=shape, box=(4, 4, 3), periodic="xy", porosity=0.57)
    triangles = surface_of(bed, bridge=0.2, triangles=180)
    assert 1.0001 < volume(triangles) / solids_of(bed) < 1.03


SQUARE = [(0, 0), (3, 0), (3, 3), (0, 3)]
DISC = 4 * np.pi


@pytest.mark.parametrize(
    ("container", "areas"),
    [
        ({"cylinder": (4, 3)}, {"wall": 3 * DISC, "inlet": DISC, "outlet": DISC}),
        (
            {"annulus": (6, 2, 2)},
            {"wall": 3 * DISC, "core": DISC, "inlet": 2 * DISC, "outlet": 2 * DISC},
        ),
        ({"sphere": 4}, {"wall": 4 * DISC}),
        (
            {"box": (3, 4, 5), "periodic": "x", "obstacle": "box:1,1,1,2,2,2"},
            {"wall": 30, "inlet": 12, "outlet": 12, "xmin": 20, "xmax": 20, "obstacle1": 6},
        ),
        ({"mesh": "open.obj"}, {"wall": 48, "inlet": 9, "outlet": 9}),
        ({"mesh": "closed.obj"}, {"wall": 48, "inlet": 9, "outlet": 9}),
    ],
)
def test_the_container_is_closed_by_its_named_patches(container, areas):
    Path("open.obj").write_text(prism_obj(SQUARE, 0, 4, is_closed=False))
    Path("closed.obj").write_text(prism_obj(SQUARE, 0, 4))
    bed = grainpack.pack(**container, count=3, surface="container.stl")
    patches = text_stl("container.stl")
    assert {name: area(part) for name, part in patches.items()} == pytest.approx(areas, rel=1e-3)
    assert is_watertight(np.concatenate(list(patches.values())))
    low, high, _ = cell_of(bed)
    if "inlet" in areas:
        assert np.all(patches["inlet"][..., 2] == low[2])
        assert np.all(patches["outlet"][..., 2] == high[2])


def test_too_many_triangles_are_refused_before_the_bed_is_made():
    with pytest.raises(grainpack.InputError, match=r"7.2e\+10 triangles.*about \d+ grains fit"):
        grainpack.pack(count=1e8, porosity=0.5, output="bed.stl")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"shrink": 1}, "a share of the diameter, from 0.001 to 0.5"),
        ({"bridge": -0.1}, "a share of the diameter, from 0.02 to 0.5"),
        ({"shrink": 0.01, "bridge": 0.2}, "keep one"),
        ({"triangles": 4}, "--triangles 4"),
        ({"box": (5, 5)}, "a bed of discs has no surfaces"),
    ],
)
def test_wrong_options_are_refused(options, cause):
    with pytest.raises(grainpack.InputError, match=cause):
        grainpack.pack(**{"box": (3, 3, 3), **options}, count=3, output="bed.stl")


def test_a_bed_that_floats_cannot_place_is_refused():
    bed = grainpack.pack(box=(3, 3, 3), origin=(1e6, 0, 0), count=3)
    with pytest.raises(grainpack.InputError, match="seven digits"):
        bed.save("bed.stl")
    with pytest.raises(grainpack.InputError, match="seven digits"):
        grainpack.pack(box=(3, 3, 3), origin=(1e6, 0, 0), count=3, output="bed.stl")
