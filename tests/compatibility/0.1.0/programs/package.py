"""Written against grainpack 0.1.0, and frozen: do not edit it to make a change pass.

It uses every public name of the Python package, and every keyword of its functions.
"""

import json
import logging
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np

import grainpack
from grainpack import (
    DATA_DIR,
    Error,
    InputError,
    Packing,
    PackingWarning,
    TimeLimit,
    Unreachable,
    inspect,
    load,
    pack,
)


def raises(kind, function, *arguments, **options):
    try:
        function(*arguments, **options)
    except kind as error:
        return bool(str(error))
    return False


def check_written(*names):
    for name in names:
        assert Path(name).stat().st_size > 0, name


def pack_save_and_load():
    shares, notes = [], []
    handler = logging.Handler()
    handler.emit = notes.append
    logging.getLogger("grainpack").addHandler(handler)
    logging.getLogger("grainpack").setLevel(logging.INFO)
    bed = pack(
        sieve=DATA_DIR / "ottawa_f65.csv",
        sieve_column="Percent passing",
        trim=("0.15mm", "0.3mm"),
        by="mass",
        unit="mm",
        cylinder=(1, "auto"),
        count=80,
        porosity=0.55,
        gap="1um",
        seed=3,
        stress=None,
        output=["first.vtp", Path("first.csv")],
        json="first.json",
        progress=shares.append,
    )
    assert isinstance(bed, Packing)
    assert (len(bed), bed.dim, bed.unit) == (80, 3, "mm")
    assert "80" in repr(bed)
    assert (bed.positions.shape, bed.positions.dtype) == ((80, 3), np.float64)
    assert bed.ids.dtype == np.uint64
    assert bed.ids.tolist() == list(range(1, 81))
    assert 0.075 <= bed.radii.min() < bed.radii.max() <= 0.15
    assert (np.hypot(*bed.positions.T[:2]) + bed.radii).max() <= 0.499 + 1e-12
    first, second = np.triu_indices(80, 1)
    distances = np.linalg.norm(bed.positions[first] - bed.positions[second], axis=1)
    assert (distances - bed.radii[first] - bed.radii[second]).min() >= 0.001 - 1e-12
    assert abs(bed.summary["porosity"] - 0.55) < 1e-9
    assert json.loads(Path("first.json").read_text())["seed"] == bed.summary["seed"] == 3
    assert shares
    assert all(0 <= share <= 1 for share in shares)
    assert any("back end" in note.getMessage() for note in notes)

    bed.save(Path("bed.data"), decks=True, bonds="bonds.csv", surface="walls.stl")
    bed.save("yade:bed.out", output="bed.vtp", paraview="view.py", contacts="contacts.vtp")
    check_written("bed.lammps.in", "bonds.csv", "walls.stl", "bed.out", "view.py", "contacts.vtp")
    again = load(path="bed.vtp")
    assert np.array_equal(again.positions, bed.positions)
    assert np.array_equal(again.radii, bed.radii)
    assert np.array_equal(again.ids, bed.ids)
    assert again.summary["fabric"] == inspect(bed)["fabric"]
    assert inspect(source="bed.vtp", unit="um", contact_gap=0.2, threads=1)["contacts"] > 80

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        plain = load("first.csv", box=(2, 2, 9), origin=(-1, -1, 0), periodic="z", quiet=True)
    assert [warning.category for warning in caught] == [PackingWarning]
    assert plain.summary["container"]["min"] == [-1, -1, 0]


def give_sizes():
    sizes, passing = [1, 1.5, 2], [0, 60, 100]
    tables = [(sizes, passing), dict(zip(sizes, passing, strict=True)), np.c_[sizes, passing]]
    common = {"sieve_unit": "mm", "sieve_kind": "passing", "count": 30, "void_ratio": 1.5}
    radii = [pack(sieve=table, **common).radii.tolist() for table in tables]
    assert radii[0] == radii[1] == radii[2]
    assert 0.0005 <= min(radii[0]) < max(radii[0]) <= 0.001
    assert pack(diameters=np.array([1, 3, 2]), sphere=9).radii.tolist() == [0.5, 1.5, 1]

    Path("job.toml").write_text("dim = 2\ncount = 5\nsolid-fraction = 0.4\n")
    discs = pack("job.toml", count=30, diameter="2mm", solver="dense", backend="serial")
    assert (len(discs), discs.dim, discs.summary["solver"]) == (30, 2, "dense")
    assert not discs.positions[:, 2].any()
    assert len(pack(job=Path("job.toml"))) == 5


def give_containers_and_states():
    corners = "v 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 9\n"
    Path("corner.obj").write_text(corners + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
    mesh = {"mesh": "corner.obj", "mesh_unit": "cm", "inside": (1, 1, 1), "unit": "cm"}
    bed = pack(**mesh, up="x", fill_height=3, solid_fraction=0.2, threads=1, quiet=True)
    assert bed.positions[:, 0].max() <= 2.5
    assert abs(bed.summary["container"]["volume"] - (9**3 - 6**3) / 6) < 0.5

    material = {"density": 2000, "young": 1e7, "poisson": 0.2, "gravity": 1.6}
    bed = pack(state="stressed", stress=1e3, sizes="uniform:1,2", dim=2, count=30, **material)
    assert abs(bed.summary["mean_stress"] - 1e3) <= 1
    assert bed.summary["material"] == material
    bed = pack(sizes="uniform:1,2", box="12,12", count=30, state="jammed", allow_scale=True)
    assert bed.summary["size_scale"] > 1.1


def watch_a_run():
    files = {"series": "run.pvd", "profile": ["run.json", "run.html"], "trace": "timeline.json"}
    pack(count=30, porosity=0.5, backend="serial", counters=False, **files)
    check_written("run.pvd", "run.json", "run.html", "timeline.json")

    job = {"count": 30, "checkpoint": "bed.ckpt", "checkpoint_every": 60}
    assert raises(TimeLimit, pack, time_limit=1e-9, **job)
    check_written("bed.ckpt")
    assert pack(**job).summary["state"] == "jammed"
    assert not Path("bed.ckpt").exists()


def fail():
    assert all(issubclass(kind, Error) for kind in (InputError, Unreachable, TimeLimit))
    assert issubclass(Error, RuntimeError)
    assert issubclass(InputError, ValueError)
    assert issubclass(PackingWarning, UserWarning)
    assert raises(InputError, pack, count=-1)
    assert raises(InputError, load, "missing.vtp")
    assert raises(Unreachable, pack, count=30, box=(3.5, 3.5, "auto"), solid_fraction=0.7)
    assert raises(ZeroDivisionError, pack, count=100, progress=lambda _: 1 / 0)


def run_the_command():
    command = [sys.executable, "-m", "grainpack", "--version"]
    assert grainpack.__version__ in subprocess.check_output(command, text=True)
    assert tuple(map(int, grainpack.__version__.split(".")[:2])) >= (0, 1)


warnings.simplefilter("ignore", PackingWarning)
pack_save_and_load()
give_sizes()
give_containers_and_states()
watch_a_run()
fail()
run_the_command()
print("All checks passed.")
