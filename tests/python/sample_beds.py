"""A small bed of each kind, and what it writes."""

import functools
import os
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pyvista

import grainpack

STORED = Path(__file__).parents[1] / "compatibility/0.1.0"
LOOSE = {"count": 60, "porosity": 0.7}


def _with_meshes():
    pyvista.Octahedron(radius=0.7, center=(3, 3, 3)).save("chip.stl")
    return grainpack.pack(box=(6, 6, 6), periodic="xyz", obstacle="chip.stl", porosity=0.7)


def _tiles_with_meshes():
    _with_meshes().save("cell.vtp")
    return grainpack.load("cell.vtp", tile=(2, 1, 1), unit="mm")


def _rocks():
    pyvista.Cone(resolution=5).triangulate().save("rock.stl")
    return grainpack.pack(shape="convex:rock.stl", count=30, porosity=0.8)


def _round_fixed_grains():
    grainpack.from_arrays([[2, 2, 1], [4, 4, 1]], 1, ids=[70, 9], box=(6, 6, 6)).save("floor.vtp")
    return grainpack.pack(fixed="floor.vtp", count=50)


def _foreign():
    Path("odd.csv").write_text(
        "id,x,y,z,radius,type,density,body,charge\n"
        "7,1,1,1,1,a,2.5,1,0\n3,2.9,1,1,1,b,7.8,2,1\n5,5,1,1,0.5,a,2.5,3,0\n"
    )
    return grainpack.load("odd.csv", box=(6, 2, 3), fill_height=1.5, young=1e7)


def _unlike_clumps():
    centres = [[1, 1, 1], [1.7, 1.1, 1], [3, 3, 3], [3, 3.4, 3.3], [3.5, 3.3, 3]]
    return grainpack.from_arrays(centres, 0.5, bodies=[4, 4, 9, 9, 9], box=(5, 5, 5))


def _packed(**options):
    return lambda: grainpack.pack(**options)


MAKERS = {
    "graded": _packed(sizes="lognormal:1,0.2,0.6,1.6", cylinder=(6, "auto"), unit="mm", **LOOSE),
    "discs": _packed(dim=2, sizes="uniform:1,1.4", count=80),
    "friction": _packed(count=120, diameter="1mm", state="stressed", stress=1e5, friction=0.4),
    "settled": _packed(box=(4, 4, "auto"), unit="mm", count=60, state="settled"),
    "annulus": _packed(annulus=(8, 2, 4), origin=(0.1, 0.2, 0.3), porosity=0.7),
    "mesh": _packed(mesh=STORED / "jobs/funnel.obj", diameter=0.8, porosity=0.7),
    "mesh obstacle": _with_meshes,
    "tiles": _tiles_with_meshes,
    "clumps": _packed(shape="rod:3", **LOOSE),
    "flat clumps": _packed(shape="dimer:1.5", dim=2, **LOOSE),
    "ellipsoids": _packed(shape="ellipsoid:1,1.5,2", **LOOSE),
    "cylinders": _packed(shape="cylinder:1.5", **LOOSE),
    "rocks": _rocks,
    "layers": _packed(
        box=(6, 6, 9),
        obstacle=["sphere:2,3,3,3", "box:0,0,0,1,1,1"],
        species=[{"name": "grès"}, {"name": "b", "diameter": 1.2, "density": 900}],
        layers=[
            {"height": 4, "species": ["grès"], "void_ratio": 1.5},
            {"species": ["b"], "void_ratio": 2},
        ],
    ),
    "fixed": _round_fixed_grains,
    "foreign": _foreign,
    "arrays": _unlike_clumps,
}


@functools.cache
def sample_bed(name):
    """The files that it was made from are gone."""
    home = Path.cwd()
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", grainpack.PackingWarning)
        os.chdir(folder)
        try:
            return MAKERS[name]()
        finally:
            os.chdir(home)


def arrays_of(bed):
    names = ["positions", "radii", "ids", "species", "densities", "bodies", "orientations"]
    return {name: np.asarray(getattr(bed, name)).tobytes() for name in names}


def take_files():
    """Empties the present folder, and returns what it held."""
    files = {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    for name in files:
        Path(name).unlink()
    return files


def outcome_of_saving(bed, path, **options):
    """The files, the warnings, and any refusal."""
    said = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            bed.save(path, **options)
        except grainpack.InputError as error:
            said.append(str(error))
    return take_files(), [str(warning.message) for warning in caught] + said
