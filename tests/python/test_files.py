"""`save`, `load` and `inspect`."""

import json
from pathlib import Path

import numpy as np
import pytest

import grainpack


@pytest.mark.parametrize("name", ["bed.vtp", Path("grès.vtu"), "xyz:bed.txt"])
def test_a_saved_bed_loads_exactly(bed, name):
    bed.save(name)
    loaded = grainpack.load(name)
    assert np.array_equal(loaded.positions, bed.positions)
    assert np.array_equal(loaded.radii, bed.radii)
    assert loaded.summary["container"] == bed.summary["container"]


def test_save_takes_the_further_outputs(bed):
    bed.save("bed.data", decks=True, output=["bed.vtp", "bed.csv"], bonds="bonds.csv")
    assert {"bed.data", "bed.lammps.in", "bed.vtp", "bed.csv", "bonds.csv"} <= {
        path.name for path in Path().iterdir()
    }


def test_load_takes_a_container_and_a_unit():
    Path("two.csv").write_text("x,y,z,radius\n1,1,1,1\n3,1,1,1\n")
    two = grainpack.load("two.csv", box=(4, 2, 2), unit="mm")
    assert two.unit == "mm"
    assert two.summary["solid_fraction"] == pytest.approx(np.pi / 6)
    assert two.summary["contacts"] == 1


def test_inspect_gives_what_the_command_gives(bed, command):
    bed.save("bed.vtp")
    assert command("inspect", "bed.vtp", json="bed.json").returncode == 0
    measures = json.loads(Path("bed.json").read_text())
    assert grainpack.inspect("bed.vtp") == measures
    assert grainpack.inspect(bed)["pair_correlation"] == measures["pair_correlation"]
