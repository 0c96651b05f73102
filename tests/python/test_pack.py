"""What `pack` takes, and what it returns."""

import gc
import json
import logging
from pathlib import Path

import numpy as np
import pytest

import grainpack

SMALL = {"count": 200, "solid_fraction": 0.5}
OPENINGS = [0.5, 0.7, 1.0]
PASSING = [0, 40, 100]


def test_the_arrays_hold_a_bed_without_overlap(bed):
    assert bed.positions.shape == (1500, 3)
    assert (len(bed), bed.dim, bed.unit) == (1500, 3, "m")
    assert sorted(bed.ids) == list(range(1, 1501))

    side = bed.summary["container"]["max"][0]
    apart = bed.positions[:, None] - bed.positions
    apart -= side * np.round(apart / side)
    gaps = np.linalg.norm(apart, axis=2) - bed.radii[:, None] - bed.radii
    assert gaps[np.triu_indices(len(bed), 1)].min() >= 0
    assert 4 / 3 * np.pi * np.sum(bed.radii**3) / side**3 == pytest.approx(0.6)


def test_it_gives_what_the_command_gives(bed, sand, command):
    assert command("pack", output="command.csv", json="command.json", **sand).returncode == 0
    table = np.loadtxt("command.csv", delimiter=",", skiprows=1)
    assert np.array_equal(table, np.column_stack([bed.ids, bed.positions, bed.radii]))
    summary = json.loads(Path("command.json").read_text())
    assert bed.summary | {"seconds": None} == summary | {"seconds": None}


def test_the_arrays_are_read_only_and_outlive_the_packing():
    radii = grainpack.pack(diameter=3, **SMALL).radii
    gc.collect()
    assert np.all(radii == 1.5)
    with pytest.raises(ValueError, match="read-only"):
        radii[0] = 1


@pytest.mark.parametrize(
    "grading",
    [
        (OPENINGS, PASSING),
        (np.array(OPENINGS)[::-1], np.array(PASSING, dtype=np.int32)[::-1]),
        dict(zip(OPENINGS, PASSING, strict=True)),
        np.column_stack([OPENINGS, PASSING]),
    ],
)
def test_a_grading_in_arrays_is_read_as_its_file(grading):
    Path("lab.csv").write_text("Opening (mm),Passing\n0.5,0\n0.7,40\n1,100\n")
    job = {"unit": "mm", "count": 400, "porosity": 0.5}
    from_file = grainpack.pack(sieve="lab.csv", **job)
    assert np.array_equal(grainpack.pack(sieve=grading, **job).radii, from_file.radii)


def test_diameters_keep_their_order():
    diameters = np.random.default_rng(1).uniform(1, 2, 100)
    assert np.array_equal(2 * grainpack.pack(diameters=diameters, porosity=0.5).radii, diameters)


@pytest.mark.parametrize("box", ["20,3cm", (20, "3cm"), np.array([20.0, 30.0])])
def test_lengths_come_as_text_or_sequences(box):
    discs = grainpack.pack(box=box, unit="mm", sizes="uniform:1,2", porosity=np.float32(0.4))
    assert discs.summary["container"]["max"][:2] == [20, 30]
    assert discs.dim == 2
    assert not discs.positions[:, 2].any()


def test_keywords_override_a_job_file_and_none_leaves_one_out():
    Path("job.toml").write_text("count = 100\nporosity = 0.5\nseed = 7\n")
    summary = grainpack.pack("job.toml", solid_fraction=0.4, seed=None).summary
    assert (summary["count"], summary["seed"]) == (100, 7)
    assert summary["solid_fraction"] == pytest.approx(0.4)


def test_the_dense_solver_finds_its_module():
    summary = grainpack.pack(count=30, porosity=0.6, solver="dense", backend="serial").summary
    assert "OpenBLAS" in summary["processor"]


def test_a_profile_is_written_in_each_form():
    grainpack.pack(profile=["run.json", "run.html"], **SMALL)
    assert "neighbors" in {
        row["name"] for row in json.loads(Path("run.json").read_text())["stages"]
    }
    assert "neighbors" in Path("run.html").read_text("utf-8")


def test_it_prints_nothing_and_reports_through_python(capfd, caplog):
    shares = []
    with (
        caplog.at_level(logging.INFO, "grainpack"),
        pytest.warns(grainpack.PackingWarning, match="crystal") as warnings,
    ):
        grainpack.pack(dim=2, progress=shares.append, **SMALL)
    assert warnings[0].filename == __file__
    assert "using back end" in caplog.text
    assert 0 <= shares[0] <= 1
    assert capfd.readouterr() == ("", "")


def test_the_rows_of_clumps_follow_from_their_bodies_and_orientations():
    bed = grainpack.pack(shape="rod:2", size_is="width", cylinder=(6, "auto"), **SMALL)
    assert (len(bed), bed.summary["count"]) == (400, 200)
    assert np.array_equal(bed.bodies, np.repeat(np.arange(1, 201), 2))
    w, x, y, z = bed.orientations[::2].T
    axes = np.column_stack([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)])
    assert bed.positions[1::2] - bed.positions[::2] == pytest.approx(axes)
    bed.save("rods.vtp", bodies="bodies.csv")
    table = np.loadtxt("bodies.csv", delimiter=",", skiprows=1)
    assert np.array_equal(table[:, 5:9], bed.orientations[::2])
    assert np.array_equal(grainpack.load("rods.vtp").bodies, bed.bodies)
