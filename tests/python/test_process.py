"""Life in a process with other threads, signals, children and another VTK."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import grainpack


def test_another_thread_runs_and_ctrl_c_ends_the_run(python):
    # Only a release of the GIL lets the second thread send the signal: with this switch interval,
    # Python never takes it from the first. A queue's `put` runs no Python code that would see it.
    run = python(
        "-c",
        """
import os, queue, signal, sys, threading
import grainpack
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.setswitchinterval(1000)
shares = queue.SimpleQueue()
def interrupt():
    shares.get()
    os.kill(os.getpid(), signal.SIGINT)
threading.Thread(target=interrupt).start()
try:
    grainpack.pack(count=5e4, backend="serial", progress=shares.put, output="bed.csv")
except KeyboardInterrupt:
    print("interrupted", len(grainpack.pack(count=100, porosity=0.5)))
""",
    )
    assert run.stdout == "interrupted 100\n", run.stderr
    assert not Path("bed.csv").exists()


def test_an_interrupted_run_resumes_from_its_checkpoint(sand, bed):
    def interrupt(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        grainpack.pack(**sand, checkpoint="bed.ckpt", progress=interrupt)
    assert Path("bed.ckpt").exists()
    assert np.array_equal(grainpack.pack(**sand, checkpoint="bed.ckpt").positions, bed.positions)


def test_threads_do_not_disturb_each_other(capfd):
    def round_trip(seed):
        name = Path(f"{seed}.vtp")
        grainpack.pack(count=300, porosity=0.5, seed=seed, threads=1, output=name)
        positions = grainpack.load(name, threads=1).positions
        name.write_bytes(name.read_bytes()[:5000])
        with pytest.raises(grainpack.InputError, match="cut off"):
            grainpack.load(name)
        return positions

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(round_trip, range(24)))
    assert np.array_equal(together, [round_trip(seed) for seed in range(24)])
    assert capfd.readouterr().err == ""


def test_a_forked_child_packs_after_its_parent(python):
    run = python(
        "-c",
        """
import multiprocessing
import grainpack
def count(seed):
    return len(grainpack.pack(count=2e4, porosity=0.7, backend="cpu", threads=2, seed=seed))
count(1)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(count, [2]).get(60), count(3))
""",
    )
    assert run.stdout == "20000 20000\n", run.stderr


@pytest.mark.parametrize("order", ["grainpack, pyvista", "pyvista, grainpack"])
def test_it_shares_a_process_with_pyvista(order, python):
    run = python(
        "-c",
        f"""
import {order}
pyvista.Sphere(radius=5).save("ball.stl")
bed = grainpack.pack(mesh="ball.stl", porosity=0.6, output="bed.vtp")
cloud = pyvista.read("bed.vtp")
assert (cloud.points == bed.positions).all() and (cloud["radius"] == bed.radii).all()
cloud.save("again.vtp")
assert (grainpack.load("again.vtp").positions == bed.positions).all()
""",
    )
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.parametrize("ending", ["vtk", "vtp", "vtu"])
def test_files_leave_the_locale_as_it_is(ending, python):
    script = (
        "import locale, grainpack; locale.setlocale(locale.LC_ALL, 'C.UTF-8');"
        f"grainpack.pack(count=20, porosity=0.6, output='a.{ending}');"
        f"grainpack.load('a.{ending}');"
        "print(locale.setlocale(locale.LC_ALL))"
    )
    assert python("-c", script).stdout == "C.UTF-8\n"
