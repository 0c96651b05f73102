"""Voxels against the definitions of the solids, and as other libraries read them."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import pyvista
from flow_oracles import SHAPES, cell_of, gauges, prism_obj
from PIL import Image, ImageSequence

import grainpack

pytestmark = pytest.mark.filterwarnings("ignore::grainpack.PackingWarning")


def voxels_of(bed, size):
    """The labels, and the centres of their voxels."""
    bed.save("bed.vti", voxel_size=size)
    image = pyvista.read("bed.vti")
    return image.cell_data["label"], image.cell_centers().points.astype(float)


def assert_grains_are_right(bed, shape, labels, centres):
    least = gauges(bed, shape, centres)
    expected = np.where(least.min(axis=0) < 1, bed.species[least.argmin(axis=0)], 0)
    # The reader's centres are rounded.
    is_clear = np.abs(least.min(axis=0) - 1) > 1e-5
    assert np.array_equal(labels[is_clear], expected[is_clear])
    assert 0 < np.count_nonzero(expected) < len(expected)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_is_painted_with_its_periodic_images(shape):
    bed = grainpack.pack(shape=shape, count=20, solid_fraction=0.4)
    labels, centres = voxels_of(bed, 0.11)
    assert_grains_are_right(bed, shape, labels, centres)
    assert np.mean(labels > 0) == pytest.approx(0.4, abs=0.005)


@pytest.mark.parametrize("shape", ["sphere", "dimer:1.5"])
def test_discs_make_one_layer(shape):
    bed = grainpack.pack(shape=shape, sizes="uniform:1,2", box=(12, 9), periodic="x", porosity=0.4)
    assert_grains_are_right(bed, shape, *voxels_of(bed, 0.1))
    bed.save("bed.npy", voxel_size=0.1)
    assert np.load("bed.npy").shape == (1, 90, 120)


def test_a_cube_may_lie_along_the_axes():
    radius = (3 / (4 * np.pi)) ** (1 / 3)
    bed = grainpack.from_arrays(
        [[1, 1, 1]], radius, orientations=[[1, 0, 0, 0]], shape="cube", box=(2, 2, 2)
    )
    bed.save("bed.npy", voxel_size=0.1)
    assert np.array_equal(np.load("bed.npy"), np.pad(np.ones((10, 10, 10)), 5))


def test_a_voxel_holds_its_species():
    species = [{"diameter": 1, "share": 1}, {"diameter": 0.7, "share": 1}]
    bed = grainpack.pack(species=species, box=(3, 3, 4), porosity=0.55)
    labels, centres = voxels_of(bed, 0.1)
    assert set(labels) == {0, 1, 2}
    assert_grains_are_right(bed, "sphere", labels, centres)


L_SHAPE = [(2, 2), (2, 4), (0, 4), (0, 0), (4, 0), (4, 2)]


@pytest.mark.parametrize(
    ("container", "is_outside"),
    [
        ({"cylinder": (4, 3), "origin": (7, 0, -1)}, lambda x, y, z: np.hypot(x - 7, y) > 2),
        ({"annulus": (5, 2, 2)}, lambda x, y, z: np.abs(np.hypot(x, y) - 1.75) > 0.75),
        ({"sphere": 4, "fill_height": 3}, lambda x, y, z: x * x + y * y + z * z > 4),
        ({"mesh": "l.obj"}, lambda x, y, z: (x > 2) & (y > 2)),
        (
            {"box": (4, 4, 3), "obstacle": ["small_l.obj", "box:3,3,0,4,4,1"]},
            lambda x, y, z: (
                ((x < 2) & (y < 2) & ((x < 1) | (y < 1)) & (z > 1) & (z < 2))
                | ((x > 3) & (y > 3) & (z < 1))
            ),
        ),
        (
            {"box": (4, 4, 3), "periodic": "x", "obstacle": ["sphere:2,0,1,1", "cylinder:1,2,3"]},
            lambda x, y, z: (
                (np.hypot(np.hypot(np.minimum(x, 4 - x), y - 1), z - 1) < 1)
                | (np.hypot(x - 2, y - 3) < 0.5)
            ),
        ),
    ],
)
def test_what_is_no_part_of_the_container_is_255(container, is_outside):
    Path("l.obj").write_text(prism_obj(L_SHAPE, 0, 3, is_closed=False))
    Path("small_l.obj").write_text(prism_obj(np.array(L_SHAPE) / 2, 1, 2))
    bed = grainpack.pack(**container, porosity=0.65)
    labels, centres = voxels_of(bed, 0.1)
    outside = is_outside(*centres.T)
    assert np.array_equal(labels == 255, outside)
    assert_grains_are_right(bed, "sphere", labels[~outside], centres[~outside])
    assert np.mean(labels[~outside] == 0) == pytest.approx(bed.summary["porosity"], abs=0.005)


def test_the_three_formats_hold_one_image_whatever_the_threads():
    job = {"box": (3.1, 4.1, 5.1), "unit": "mm", "porosity": 0.5, "voxel_size": "100um"}
    bed = grainpack.pack(**job, output=["bed.npy", "bed.TIF", "bed.vti"], threads=2)
    grainpack.pack(**job, output="again.npy", threads=1)
    labels = np.load("bed.npy")
    assert (labels.shape, labels.dtype) == ((51, 41, 31), np.uint8)
    assert np.array_equal(labels, np.load("again.npy"))
    x, y, z = (bed.positions / 0.1).astype(int).T
    assert np.all(labels[z, y, x] == 1)
    # Many builds of ParaView fail on a file that is not well-formed XML.
    assert ElementTree.parse("bed.vti").getroot().get("type") == "ImageData"
    image = pyvista.read("bed.vti")
    assert np.array_equal(image.cell_data["label"], labels.ravel())
    assert image.bounds == pytest.approx((0, 3.1, 0, 4.1, 0, 5.1))
    assert image.field_data["metres_per_unit"] == 1e-3
    with Image.open("bed.TIF") as stack:
        assert stack.info["resolution"] == pytest.approx((10, 10))
        assert "unit=mm\nspacing=0.1\n" in stack.tag_v2[270]
        assert np.array_equal([np.array(page) for page in ImageSequence.Iterator(stack)], labels)


def test_voxels_are_stretched_to_fill_a_period_and_say_so():
    bed = grainpack.pack(box=(4.03, 4.03, 4.03), periodic="x", porosity=0.5)
    with pytest.warns(grainpack.PackingWarning, match="measure 0.10075 by 0.1 by 0.1 m"):
        bed.save("bed.vti", voxel_size=0.1)
    assert pyvista.read("bed.vti").bounds[1] == pytest.approx(cell_of(bed)[1][0])


@pytest.mark.parametrize("container", [{"count": 1e8}, {"box": (500, 500, 500)}])
def test_too_many_voxels_are_refused_before_the_bed_is_made(container):
    with pytest.raises(grainpack.InputError, match=r"--voxel-size 0.001: that makes .*e\+17 "):
        grainpack.pack(**container, porosity=0.5, output="bed.npy", voxel_size=1e-3)


def test_the_size_that_a_refusal_advises_is_near_the_limit():
    bed = grainpack.pack(box=(3, 3, 3), porosity=0.6)
    with pytest.raises(grainpack.InputError, match=r"TIFF file holds|memory are free") as refusal:
        bed.save("bed.tif", voxel_size=1e-5)
    limit = float(re.search(r"([\d.]+) GB", str(refusal.value))[1]) * 1e9
    size = float(re.search(r"--voxel-size (\S+)m fits", str(refusal.value))[1])
    assert 0.55 * limit < (3 / size) ** 3 < limit


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        ("bed.npy", {}, "voxels need --voxel-size"),
        ("bed.npy", {"voxel_size": 0}, "--voxel-size 0"),
        ("bed.npy", {"voxel_size": 4}, "the bed measures only 3 m"),
        ("bed.csv", {"voxel_size": 0.1}, "it needs -o FILE.vti"),
        ("bed.npy", {"voxel_size": 0.1, "shrink": 0.01}, "it needs -o FILE.stl"),
    ],
)
def test_wrong_options_are_refused(file, options, cause):
    with pytest.raises(grainpack.InputError, match=cause):
        grainpack.pack(box=(3, 3, 3), porosity=0.6).save(file, **options)
    assert not Path(file).exists()


@pytest.mark.parametrize("container", [{}, {"cylinder": "15mm,auto"}])
def test_a_voxel_in_the_wrong_unit_is_refused_before_the_bed_is_made(container):
    with pytest.raises(grainpack.InputError, match="check the unit"):
        grainpack.pack(**container, diameter="3mm", count=200, output="bed.npy", voxel_size=0.1)


def test_a_species_that_a_byte_cannot_hold_is_refused():
    bed = grainpack.from_arrays([[1, 1, 1]], 0.5, species=255, box=(2, 2, 2))
    with pytest.raises(grainpack.InputError, match="up to 254"):
        bed.save("bed.npy", voxel_size=0.1)
