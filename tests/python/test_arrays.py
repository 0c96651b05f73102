"""Beds that are made from arrays."""

import numpy as np
import pytest

import grainpack
from grainpack import _native
from grainpack._arrays import native_columns

COLUMNS = ("positions", "radii", "ids", "species", "densities", "bodies", "orientations")
TWO = {"positions": [[1, 1, 1], [3, 1, 1]], "radii": 0.5, "box": (4, 2, 2)}


def lattice(side):
    return np.indices((side,) * 3).reshape(3, -1).T + 0.5


def test_a_lattice_has_its_known_measures():
    bed = grainpack.from_arrays(lattice(4), 0.5, box=(4, 4, 4), periodic="xyz")
    assert bed.summary["solid_fraction"] == pytest.approx(np.pi / 6)
    assert bed.summary["coordination"] == 6
    assert bed.ids.tolist() == list(range(1, 65))


def test_two_columns_are_discs():
    bed = grainpack.from_arrays([[-1, 0], [1, 0]], [1, 0.5], sphere=4, unit="mm")
    assert (bed.dim, bed.unit) == (2, "mm")
    assert bed.summary["solid_fraction"] == pytest.approx(1.25 / 4)


@pytest.mark.parametrize("shape", [None, "dimer:1.5", "cylinder:1"])
def test_the_arrays_of_a_bed_give_that_bed(shape, tmp_path):
    options = {"shape": shape, "box": (5, 5, 5), "periodic": "xy"}
    bed = grainpack.pack(count=90, output="packed.csv", **options)
    again = grainpack.from_arrays(**{name: getattr(bed, name) for name in COLUMNS}, **options)
    again.save("again.csv")
    assert (tmp_path / "again.csv").read_text() == (tmp_path / "packed.csv").read_text()
    assert again.summary["solid_fraction"] == pytest.approx(bed.summary["solid_fraction"])


def test_columns_of_any_type_and_order_reach_the_file(tmp_path):
    table = np.array([[1, 1, 1, 0.5, 2], [3, 1, 1, 0.25, 1]], np.float32, order="F")[::-1]
    bed = grainpack.from_arrays(
        table[:, :3],
        table[:, 3],
        ids=[2**63 + 1, 2**63 + 2],
        species=table[:, 4],
        densities=(900, 7800),
        box="4,2,2",
    )
    bed.save("bed.csv")
    assert (tmp_path / "bed.csv").read_text().splitlines()[1:] == [
        "9223372036854775809,3,1,1,0.25,1,900",
        "9223372036854775810,1,1,1,0.5,2,7800",
    ]


def test_arrays_and_files_are_tiled_and_cut():
    grainpack.from_arrays(lattice(2), 0.5, box=(2, 2, 2), periodic="xyz", tile=(2, 2, 1)).save(
        "a.vtp"
    )
    core = grainpack.load("a.vtp", tile=(1, 1, 2), cut=True, box=(3, 3, 3))
    assert sorted(core.positions.tolist()) == lattice(3).tolist()


def test_a_deck_of_overlapping_grains_draws_a_warning():
    bed = grainpack.from_arrays(lattice(3), 0.6, box=(3, 3, 3), periodic="xyz")
    with pytest.warns(grainpack.PackingWarning, match="may fly apart"):
        bed.save("bed.data", decks=True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"box": None}, "holds no container"),
        ({"box": (2, 2, 2)}, "outside the container"),
        ({"positions": [1, 1, 1]}, r"shape \(count, 3\)"),
        ({"positions": [[1, 1, 1], [3, 1]]}, "array of numbers"),
        ({"positions": np.empty((0, 3))}, "holds 0 grains"),
        ({"positions": [[1, 1, 1], [np.nan, 1, 1]]}, "impossible centre"),
        ({"radii": [1, 1, 1]}, r"radii must have the shape \(2,\)"),
        ({"radii": "1mm"}, "array of numbers"),
        ({"radii": np.ma.masked_less([0.5, 0.1], 0.2)}, "masked values"),
        ({"radii": -1}, "impossible"),
        ({"ids": [5, 5]}, "two grains have the id 5"),
        ({"ids": [-1, 5]}, "none negative"),
        ({"species": [1.5, 2]}, "whole numbers"),
        ({"species": [0, 1]}, "species run from 1"),
        ({"densities": [0, 1]}, "densities must be positive"),
        ({"shape": "cube"}, "no orientation"),
        ({"output": "a.vtp"}, "not an option of from_arrays"),
    ],
)
def test_mistakes_are_named(change, cause):
    with pytest.raises(grainpack.InputError, match=cause):
        grainpack.from_arrays(**{**TWO, **change})


def test_the_library_checks_the_lengths_for_callers_in_cpp():
    columns, _ = native_columns(TWO["positions"], 0.5, [1, 2], None, None, None, None)
    with pytest.raises(grainpack.InputError, match="2 positions and 1 ids"):
        _native.from_arrays((*columns[:2], columns[2][:1], *columns[3:]), [], print)
