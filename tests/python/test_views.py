"""A bed as a picture, and as PyVista's data."""

import io
from pathlib import Path

import numpy as np
import pytest
import pyvista
from IPython.core.formatters import DisplayFormatter
from PIL import Image
from sample_beds import sample_bed

import grainpack


def test_a_notebook_gets_the_picture_and_the_text():
    bed = sample_bed("graded")
    bed.save("bed.png")
    picture = bed.picture()
    for shown in bed, picture:
        bundle, _ = DisplayFormatter().format(shown)
        assert bundle == {"text/plain": repr(shown), "image/png": Path("bed.png").read_bytes()}
    width, height = Image.open(io.BytesIO(picture)).size
    assert repr(picture) == f"<grainpack.Picture of {width} x {height} pixels>"


def test_a_picture_takes_the_options_of_a_png():
    bed = sample_bed("graded")
    options = {"picture_size": (400, 300), "color_by": "contacts"}
    bed.save("bed.png", **options)
    assert bed.picture(**options) == Path("bed.png").read_bytes()
    with pytest.raises(grainpack.InputError, match="output is not an option of picture"):
        bed.picture(output="bed.csv")


def test_a_huge_bed_is_not_drawn_unasked(bed, monkeypatch):
    monkeypatch.setattr("grainpack._packing._MOST_ROWS_SHOWN", len(bed) - 1)
    assert DisplayFormatter().format(bed)[0] == {"text/plain": repr(bed)}


@pytest.mark.parametrize("name", ["graded", "discs", "clumps", "cylinders", "layers", "fixed"])
def test_the_cloud_is_the_vtp_file(name):
    bed = sample_bed(name)
    bed.save("bed.vtp")
    cloud, stored = bed.to_pyvista(), pyvista.read("bed.vtp")
    assert np.array_equal(cloud.points, bed.positions)
    assert np.array_equal(cloud["radius"], bed.radii)
    assert cloud.point_data.keys() == stored.point_data.keys()
    assert all(np.array_equal(cloud[key], stored[key]) for key in stored.point_data)
    cloud.save("again.vtp")
    assert grainpack.load("again.vtp").summary["container"] == bed.summary["container"]


@pytest.mark.parametrize("name", ["graded", "discs", "clumps", "ellipsoids", "cylinders", "rocks"])
def test_the_surfaces_have_the_grains_places_and_volumes(name):
    bed = sample_bed(name)
    mesh = bed.to_pyvista(surfaces=True)
    assert mesh.point_data.keys() == bed.to_pyvista().point_data.keys()
    for row in 0, len(bed) - 1:
        grain = mesh.extract_points(mesh["id"] == bed.ids[row])
        radius = bed.radii[row]
        if bed.dim == 2:
            assert grain.area == pytest.approx(np.pi * radius**2, rel=0.01)
            assert grain.center == pytest.approx(bed.positions[row])
            continue
        # Signed, so that faces which look inward fail too.
        corners = grain.points[grain.cells_dict[pyvista.CellType.TRIANGLE]] - bed.positions[row]
        volumes = np.linalg.det(corners) / 6
        # Euler's formula for a closed surface whose triangles share their corners.
        assert grain.n_points == grain.n_cells / 2 + 2
        assert volumes.sum() == pytest.approx(4 / 3 * np.pi * radius**3, rel=0.04)
        assert volumes @ corners.sum(axis=1) == pytest.approx([0, 0, 0], abs=1e-6)


def test_a_convex_grain_is_turned_by_its_orientation():
    # A third of a turn about the diagonal takes x to y, y to z and z to x.
    bed = grainpack.from_arrays(
        [[5, 5, 5]], 2, orientations=[[0.5] * 4], shape="ellipsoid:1,2,4", box=(10, 10, 10)
    )
    assert bed.to_pyvista(surfaces=True).bounds == pytest.approx((1, 9, 4, 6, 3, 7))


def test_surfaces_past_the_memory_are_refused(bed, monkeypatch):
    monkeypatch.setattr("os.sysconf", lambda name: 1024)
    with pytest.raises(grainpack.InputError, match=r"1500 grains need .* room for those of \d+;"):
        bed.to_pyvista(surfaces=True)


def test_pyvista_is_optional(python):
    run = python(
        "-c",
        "import sys; sys.modules['pyvista'] = None; import grainpack\n"
        "print(len(bed := grainpack.pack(count=20, porosity=0.7))); bed.to_pyvista()",
    )
    assert run.stdout == "20\n"
    assert run.stderr.endswith("to_pyvista needs PyVista; install it with: pip install pyvista\n")
