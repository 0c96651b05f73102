"""The release's packings open whole, and its job files still ask for the same beds."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import pyvista

from beds import check_bed, faces_of
from release import RELEASE, assert_keeps, read_csv, read_header, read_json

PACKINGS = RELEASE / "packings"
VTK = {".vtp", ".vtu", ".vtk"}
LAMMPS = {".data", ".lmp", ".liggghts"}
XYZ = {".xyz", ".extxyz"}
# A bed's stored .csv and .vtk files say what every other file of that bed must hold.
FILES = sorted(path for path in PACKINGS.iterdir() if path.suffix != ".json")


def by_name(path):
    return path.name


def box_flags(header):
    """A walled box around the bed, for a file that holds no container."""
    low, high = (np.array(header["container"][end][: header["dim"]]) for end in ("min", "max"))
    return f"--box={','.join(map(str, high - low))} --origin={','.join(map(str, low))}"


@pytest.mark.parametrize("file", FILES, ids=by_name)
def test_a_packing_opens_whole(file, command, copy_of):
    copy_of("jobs")
    header = read_header(file.with_suffix(".vtk"))
    held = {"count", "dim", "unit"}
    flags = ""
    if file.suffix in VTK:
        held = set(header) - {"format", "version"}
    elif file.suffix in LAMMPS | XYZ:
        held |= {"container", "state", "size_scale"}
        if header["state"] in ("stressed", "settled"):
            held.add("material")
        if header["container"]["shape"] == "mesh":
            flags = "--mesh jobs/funnel.obj --mesh-unit cm"
    elif file.name == "cube.spheres":
        held.add("container")
        flags = f"--unit {header['unit']}"
    else:
        flags = f"--unit {header['unit']} {box_flags(header)}"
    shutil.copy(file, ".")

    command(f"grainpack convert {file.name} today.csv -o today.vtp {flags}")

    ids, centres, radii = read_csv(file.with_suffix(".csv"))
    new_ids, new_centres, new_radii = read_csv("today.csv")
    np.testing.assert_array_equal(new_centres, centres)
    np.testing.assert_array_equal(new_radii, radii)
    if file.suffix not in (".spheres", ".xyzd"):
        np.testing.assert_array_equal(new_ids, ids)
    today = read_header("today.vtp")
    assert_keeps({key: header[key] for key in held}, today)
    if file.suffix in LAMMPS:
        assert today["material"]["density"] == header["material"]["density"]


@pytest.mark.parametrize("suffix", sorted(VTK))
def test_a_vtk_file_keeps_its_mesh(suffix, command, copy_of):
    copy_of("packings")
    command(f"grainpack convert packings/mesh{suffix} today.csv --unit cm --surface walls.vtp")
    funnel = pyvista.read(RELEASE / "jobs/funnel.obj")
    walls = pyvista.read("walls.vtp")
    assert np.unique(walls.points.round(5), axis=0).tolist() == sorted(funnel.points.tolist())
    assert walls.area == pytest.approx(funnel.area)


@pytest.mark.parametrize("file", [file for file in FILES if file.suffix in VTK], ids=by_name)
def test_a_vtk_file_is_written_with_the_same_arrays(file, command):
    shutil.copy(file, ".")
    command(f"grainpack convert {file.name} today{file.suffix}")
    today = pyvista.read(f"today{file.suffix}").point_data
    for name, values in pyvista.read(file).point_data.items():
        np.testing.assert_array_equal(today[name], values, err_msg=name, strict=True)


@pytest.mark.parametrize("stored", sorted(PACKINGS.glob("*.inspect.json")), ids=by_name)
def test_inspect_gives_the_same_measures(stored, command, copy_of):
    copy_of("packings")
    command(f"grainpack inspect packings/{stored.name.split('.')[0]}.vtk --json today.json")
    measures, today = read_json(stored), read_json("today.json")
    # The porosity profiles are sampled, and the net forces are small differences of large ones.
    assert_keeps(measures, today, varying="/porosity_by_*/porosity/# /unbalanced_force_ratio")
    for profile in ("porosity_by_height", "porosity_by_wall_distance"):
        assert today[profile]["porosity"] == pytest.approx(measures[profile]["porosity"], abs=0.03)
    if "unbalanced_force_ratio" in measures:
        ratio = measures["unbalanced_force_ratio"]
        assert today["unbalanced_force_ratio"] == pytest.approx(ratio, rel=1e-3)


@pytest.mark.parametrize("job", sorted(RELEASE.glob("jobs/*.toml")), ids=by_name)
def test_a_job_file_asks_for_the_same_bed(job, command, copy_of):
    copy_of("jobs")
    Path("packings").mkdir()
    command(f"grainpack pack jobs/{job.name}")

    for stored in PACKINGS.glob(f"{job.stem}.*"):
        assert stored.name.endswith(".inspect.json") or Path("packings", stored.name).exists()
    summary = read_json(PACKINGS / f"{job.stem}.summary.json")
    today = read_json(f"packings/{job.stem}.summary.json")
    # A later release may place the grains otherwise, so only what the job decides must be equal.
    same = "/format /dim /unit /state /seed /backend /solver /contact_gap /material/*"
    same += " /container/shape /container/periodic/# /container/up"
    if summary["state"] != "filled":
        same += " /count"
    if summary["state"] not in ("filled", "jammed"):
        same += " /diameters/* /size_scale"
    if summary["state"] == "free":
        same += " /container/* /solid_fraction /porosity /void_ratio"
    assert_keeps(summary, today, same=same)

    header = read_header(PACKINGS / f"{job.stem}.vtk")
    assert_keeps(header, read_header(f"packings/{job.stem}.vtk"), same="/job/* /material/*")
    _, centres, radii = read_csv(f"packings/{job.stem}.csv")
    mesh = 0.01 * faces_of("jobs/funnel.obj")
    check_bed(centres, radii, today, mesh=mesh)


def test_a_job_file_still_writes_its_other_outputs(command, copy_of):
    copy_of("jobs")
    Path("packings").mkdir()
    command("grainpack pack jobs/settled.toml")
    command("grainpack pack jobs/mesh.toml")
    for name in ("settled.lammps.in", "settled.liggghts.in"):
        assert "read_data" in Path("packings", name).read_text()
    for name in ("view.py", "surface.stl", "run.pvd", "timeline.json", "profile.html"):
        assert Path("jobs", name).stat().st_size > 0
    assert read_json("jobs/profile.json")["kind"] == "profile"
    assert {"gap", "id1", "id2", "force"} <= set(pyvista.read("jobs/contacts.vtp").array_names)
    assert Path("jobs/bonds.csv").read_text().startswith("id1,id2,gap,distance,nx,ny,nz,force")
