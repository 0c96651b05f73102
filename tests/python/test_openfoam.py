"""The OpenFOAM case. The slow tests mesh it, and need OpenFOAM's programs on the path."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from flow_oracles import binary_stl, gauges, is_watertight, text_stl

import grainpack

TUBE = {"diameter": 3, "unit": "mm", "count": 40}


@pytest.mark.parametrize("shape", ["sphere", "dimer:1.4", "cylinder:1"])
def test_the_case_is_in_metres_and_names_a_point_in_a_pore(shape):
    bed = grainpack.pack(**TUBE, shape=shape, cylinder="12,auto", porosity=0.55, openfoam="a/b")
    grains = binary_stl("a/b/constant/triSurface/grains.stl")
    assert is_watertight(grains)
    assert grains[..., 0].max() == pytest.approx(6e-3, rel=0.05)
    assert text_stl("a/b/constant/triSurface/container.stl")["wall"][..., 0].max() == 6e-3
    words = re.search(r"locationInMesh \((.*)\)", Path("a/b/system/snappyHexMeshDict").read_text())
    point = 1e3 * np.array([words[1].split()], dtype=float)
    assert gauges(bed, shape, point).min() > 1.2
    assert np.hypot(point[0, 0], point[0, 1]) < 5.8


def test_a_new_bed_leaves_the_settings_of_the_solver():
    grainpack.pack(count=20, porosity=0.5, openfoam="case")
    old = Path("case/system/blockMeshDict").read_text()
    Path("case/system/fvSchemes").write_text("mine")
    grainpack.pack(count=30, porosity=0.5, openfoam="case")
    assert Path("case/system/fvSchemes").read_text() == "mine"
    assert Path("case/system/blockMeshDict").read_text() != old


def test_a_refused_job_makes_no_folder():
    Path("file").write_text("")
    with pytest.raises(grainpack.InputError, match="cannot write file/constant"):
        grainpack.pack(count=20, porosity=0.5, openfoam="file")
    with pytest.raises(grainpack.InputError, match="wider than the container"):
        grainpack.pack(count=1, box=(0.9, 5, 5), openfoam="case")
    assert os.listdir() == ["file"]


def test_a_block_past_the_memory_is_refused_with_a_cell_size_that_fits():
    job = {"box": (1000, 1000, 1000), "count": 3, "openfoam": "case"}
    with pytest.raises(grainpack.InputError, match=r"a block of 1.73e\+12") as refusal:
        grainpack.pack(**job)
    size = re.search(r"--cell-size (\S+)m fits", str(refusal.value))[1]
    with pytest.warns(grainpack.PackingWarning, match="raise the counts in blockMeshDict"):
        bed = grainpack.pack(**job, cell_size=size)
    cells = int(np.ceil(1000 / float(size) - 1e-6))
    assert f"({cells} {cells} {cells})" in Path("case/system/blockMeshDict").read_text()
    with pytest.raises(grainpack.InputError, match="a block of"):
        bed.save("bed.vtp", openfoam="case", unit="mm")


def test_a_container_with_no_ends_draws_a_warning():
    with pytest.warns(grainpack.PackingWarning, match="has no inlet and no outlet"):
        grainpack.pack(sphere=3, count=3, openfoam="case")


def test_the_patch_that_is_dropped_comes_after_the_cyclic_ones():
    grainpack.pack(cylinder=(3, 3), periodic="z", count=3, openfoam="case")
    patches = re.findall(r"(\w+) { type (\w+)", Path("case/system/blockMeshDict").read_text())
    assert patches == [("inlet", "cyclic"), ("outlet", "cyclic"), ("background", "patch")]


@pytest.mark.slow
@pytest.mark.parametrize(
    "job",
    [
        {"cylinder": "10,auto", "shrink": 0.01},
        {"cylinder": "10,auto", "bridge": 0.2},
        {"cylinder": "12,auto", "shape": "cylinder:1", "porosity": 0.5},
        {"cylinder": "10,auto", "periodic": "z", "shape": "dimer:1.4", "bridge": 0.2},
    ],
    ids=["shrunken spheres", "bridged spheres", "cylinders", "periodic clumps"],
)
def test_snappy_meshes_the_pores_of_a_tube(job):
    bed = grainpack.pack(**TUBE, **job, openfoam=".")
    # Debian's programs do not find their own settings.
    environment = {"WM_PROJECT_DIR": "/usr/share/openfoam", **os.environ}
    for command in (["blockMesh"], ["snappyHexMesh", "-overwrite"], ["checkMesh"]):
        log = subprocess.check_output(command, env=environment, text=True)
    assert "Mesh OK" in log
    assert set(re.findall(r"^ +(\w+) +\d+ +\d+ ", log, re.M)) >= {
        "inlet",
        "outlet",
        "wall",
        "grains",
    }
    solids = bed.summary["solid_fraction"] * (1 - job.get("shrink", 0)) ** 3
    pores = 1e-9 * bed.summary["container"]["volume"] * (1 - solids)
    meshed = float(re.search(r"Total volume = (\S+)\. ", log)[1])
    print(re.search(r"cells: +\d+", log)[0], f"pore volume {meshed / pores - 1:+.2%}")
    assert meshed == pytest.approx(pores, rel=0.02)
