"""Beds that are pickled, copied and sent between processes."""

import copy
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
from sample_beds import MAKERS, arrays_of, outcome_of_saving, sample_bed

import grainpack

PLAIN = ["vtu", "vtk", "csv", "xyz", "xyzd", "dat", "input", "mercury", "deme", "data"]
WITH_DECKS = ["data", "spheres", "polyhedra", "mdpa"]
BESIDE = {
    "paraview": "show.py",
    "contacts": "contacts.vtp",
    "bonds": "bonds.csv",
    "bodies": "bodies.csv",
    "surface": "walls.stl",
}
# A page takes a second. Between them, these have all that only a page shows.
WITH_PAGES = ["graded", "layers"]


def all_that_it_writes(bed, name):
    saves = [("bed.vtp", BESIDE)]
    saves += [(f"bed.{ending}", {}) for ending in PLAIN]
    saves += [(f"bed.{ending}", {"decks": True}) for ending in WITH_DECKS]
    if name in WITH_PAGES:
        saves.append(("bed.html", {}))
    return [outcome_of_saving(bed, path, **options) for path, options in saves]


@pytest.mark.parametrize("name", MAKERS)
def test_a_pickled_bed_is_whole(name, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    bed = sample_bed(name)
    stored = pickle.dumps(bed)
    back = pickle.loads(stored)
    assert arrays_of(back) == arrays_of(bed)
    # The summary of a loaded bed is an inspection, which takes seconds round mesh obstacles.
    assert name == "tiles" or back.summary == bed.summary
    written = all_that_it_writes(bed, name)
    assert {"bed.vtp", *BESIDE.values()} <= written[0][0].keys()
    assert all_that_it_writes(back, name) == written
    # A cache hashes its arguments' pickles, so neither use nor a round trip may change them.
    assert pickle.dumps(bed) == pickle.dumps(back) == stored


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_has_a_summary_of_its_own(duplicate, bed):
    other = duplicate(bed)
    assert arrays_of(other) == arrays_of(bed)
    assert other.summary == bed.summary
    other.summary["container"].clear()
    assert bed.summary["container"]["shape"] == "box"
    assert not other.positions.flags.writeable


def test_what_the_user_attached_goes_along(bed):
    labelled = copy.copy(bed)
    labelled.notes = ["run 7"]
    assert copy.copy(labelled).notes is labelled.notes
    for other in copy.deepcopy(labelled), pickle.loads(pickle.dumps(labelled)):
        assert other.notes == ["run 7"]
        assert other.notes is not labelled.notes


def test_a_pickle_of_format_1_still_opens():
    # The file is frozen. It has the beds of these names, each with its positions and its summary.
    stored = pickle.loads((Path(__file__).parent / "beds_of_format_1.pickle").read_bytes())
    assert stored.keys() == {"graded", "mesh obstacle", "clumps", "foreign"}
    for bed, positions, summary in stored.values():
        assert bed.positions.tolist() == positions
        for key in {"count", "container", "iterations", "seconds", "species"} & summary.keys():
            assert bed.summary[key] == summary[key]
        assert bed.summary["solid_fraction"] == pytest.approx(summary["solid_fraction"])


def test_a_newer_format_is_refused(bed):
    newer = pickle.dumps(bed).replace(b"grainpack bed 1\n", b"grainpack bed 9\n")
    with pytest.raises(grainpack.InputError, match=r"format 9, .* use a newer grainpack"):
        pickle.loads(newer)


def test_damage_is_refused():
    state = sample_bed("clumps").__getstate__()[0]
    chance = random.Random(1)
    places = [*range(24), *(chance.randrange(len(state)) for _ in range(100)), len(state) - 1]
    for at in places:
        for damaged in state[:at], state[:at] + bytes([state[at] ^ 4]) + state[at + 1 :]:
            with pytest.raises(grainpack.InputError, match="cannot read the stored bed"):
                grainpack.Packing.__new__(grainpack.Packing).__setstate__((damaged, {}))


SWEEP = """
import multiprocessing, pickle, sys
from concurrent.futures import ProcessPoolExecutor
import grainpack

def make(porosity, count):
    return grainpack.pack(count=count, porosity=porosity, backend="cpu", threads=2)

if __name__ == "__main__":
    # So many grains keep both threads at work, before the pool starts and in it.
    large = make(0.7, 8000)
    with ProcessPoolExecutor(2, multiprocessing.get_context(sys.argv[1])) as pool:
        runs = [pool.submit(make, *job) for job in [(0.7, 8000), (0.2, 50)]]
        runs.append(pool.submit(large.save, "pool.vtp", contact_gap=0.1))
        results = [run.exception(60) or run.result() for run in runs]
    with open("results.pickle", "wb") as file:
        pickle.dump([large, *results], file)
"""


@pytest.mark.parametrize("start", ["spawn", "fork"])
def test_a_sweep_in_a_pool_returns_beds_and_errors(start, python):
    Path("sweep.py").write_text(SWEEP)
    run = python("sweep.py", start)
    assert run.returncode == 0, run.stderr
    own, made, error, _ = pickle.loads(Path("results.pickle").read_bytes())
    assert np.array_equal(made.positions, own.positions)
    own.save("own.vtp", contact_gap=0.1)
    assert Path("pool.vtp").read_bytes() == Path("own.vtp").read_bytes()
    assert isinstance(error, grainpack.Unreachable)
    assert f"ask for {error.options['solid_fraction']:.3f} or less" in str(error)
