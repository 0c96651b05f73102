"""Making, reading and writing packings."""

from __future__ import annotations

import copy
import json
import logging
import tempfile
import warnings
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grainpack import _native
from grainpack._arrays import native_columns
from grainpack._errors import PackingWarning, Unreachable
from grainpack._values import advised_keywords, native_options, spell

if TYPE_CHECKING:
    import pyvista
    from typing_extensions import Unpack

    from grainpack._options import ArrayOptions, File, LoadOptions, PackOptions, PictureOptions

_log = logging.getLogger("grainpack")

# A notebook draws whatever a cell ends with, and more rows than this would stall it for seconds.
_MOST_ROWS_SHOWN = 2_000_000


class Picture(bytes):
    """The bytes of a PNG file, which a notebook shows as a picture."""

    __module__ = "grainpack"

    def __repr__(self) -> str:
        width, height = (int.from_bytes(self[at : at + 4], "big") for at in (16, 20))
        return f"<grainpack.Picture of {width} x {height} pixels>"

    __str__ = __repr__

    def _repr_png_(self) -> bytes:
        return bytes(self)


class Packing:
    """Grains in a container, from `pack`, `load` or `from_arrays`.

    The arrays are read-only, and in `unit`. It can be pickled and copied, and a notebook shows its
    picture.
    """

    __module__ = "grainpack"

    def __init__(self, specimen: _native.Specimen) -> None:
        self._specimen = specimen

    def __len__(self) -> int:
        return self._specimen.count()

    def __repr__(self) -> str:
        grains = "spheres" if self.dim == 3 else "discs"
        return f"<grainpack.Packing of {len(self)} {grains}, in {self.unit}>"

    def _repr_png_(self) -> bytes | None:
        return bytes(self.picture()) if len(self) <= _MOST_ROWS_SHOWN else None

    def _attached(self) -> dict[str, Any]:
        """What the user has set on this object. The cached properties follow from the specimen."""
        return {
            name: value
            for name, value in vars(self).items()
            if name != "_specimen" and name not in vars(Packing)
        }

    def __getstate__(self) -> tuple[bytes, dict[str, Any]]:
        return self._specimen.serialize(), self._attached()

    def __setstate__(self, state: tuple[bytes, dict[str, Any]]) -> None:
        vars(self).update(state[1], _specimen=_native.deserialize(state[0]))

    def __copy__(self) -> Packing:
        # The specimen never changes, so copies can share it.
        other = object.__new__(type(self))
        vars(other).update(self._attached(), _specimen=self._specimen)
        return other

    def __deepcopy__(self, memo: dict[int, Any]) -> Packing:
        other = memo[id(self)] = self.__copy__()
        vars(other).update(copy.deepcopy(self._attached(), memo))
        return other

    @property
    def dim(self) -> int:
        """2 or 3."""
        return self._specimen.dim()

    @property
    def unit(self) -> str:
        """The unit of all lengths, such as "m"."""
        return self._specimen.unit()

    @cached_property
    def positions(self) -> NDArray[np.float64]:
        """The centres, of shape (count, 3). In 2D, z is 0."""
        return self._specimen.positions()

    @cached_property
    def radii(self) -> NDArray[np.float64]:
        """One for each centre."""
        return self._specimen.radii()

    @cached_property
    def ids(self) -> NDArray[np.uint64]:
        """The grains' numbers in the files."""
        return self._specimen.ids()

    @cached_property
    def species(self) -> NDArray[np.uint32]:
        """Each grain's species, from 1. These are the types of a file that was loaded."""
        return self._specimen.species()

    @cached_property
    def densities(self) -> NDArray[np.float64]:
        """Each grain's density, in kg/m^3."""
        return self._specimen.densities()

    @cached_property
    def bodies(self) -> NDArray[np.uint64]:
        """The id of each row's body. A clump has a row for each of its spheres."""
        return self._specimen.bodies()

    @cached_property
    def orientations(self) -> NDArray[np.float64]:
        """Of each row's body: the quaternion w, x, y, z from its own frame to the world's."""
        return self._specimen.orientations()

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What `--json` holds: that of `pack`, or that of `inspect` if the packing was loaded."""
        return dict(json.loads(self._specimen.summary()))

    def save(self, path: File, **options: Unpack[LoadOptions]) -> None:
        """Writes a file in the format of its extension, or as "FORMAT:FILE" says.

        The options are those of `grainpack convert`. One such as `unit` or `tile` changes what is
        written, and not this packing.
        """
        self._specimen.save(spell("path", path), native_options(options), _warn)

    def picture(self, **options: Unpack[PictureOptions]) -> Picture:
        """What `save` writes to a .png file."""
        return Picture(self._specimen.picture(native_options(options), _warn))

    def to_pyvista(self, *, surfaces: bool = False) -> pyvista.PolyData:
        """A point for each row, with all the arrays of a .vtp file. It needs PyVista.

        With `surfaces`, each point becomes its grain's surface, of the true size and shape.
        """
        try:
            from grainpack import _pyvista
        except ModuleNotFoundError as error:
            raise ModuleNotFoundError(
                "to_pyvista needs PyVista; install it with: pip install pyvista", name=error.name
            ) from error
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "bed.vtp")
            self._specimen.save(bytes(file), [], _warn)
            cloud = _pyvista.read_cloud(file)
        if not surfaces:
            return cloud
        return _pyvista.surfaces_of(cloud, self._specimen.grain_surface(), self.dim)


def _warn(text: str) -> None:
    # The frames are this one, that of a public function, and its caller's.
    warnings.warn(text, PackingWarning, stacklevel=3)


def pack(
    job: File | None = None,
    *,
    progress: Callable[[float], object] | None = None,
    **options: Unpack[PackOptions],
) -> Packing:
    """Makes a packing, with the options of `grainpack pack`: `--void-ratio` is `void_ratio`.

    `job` is a TOML job file, which the options override. `sieve` may also be a tuple of arrays
    (sizes, percent passing), and `diameters` an array. `species` and `layers` are lists of dicts,
    like the tables of a job file. `progress` receives the share done, up to ten times a second.
    Other threads run meanwhile, and Ctrl-C ends the run.

    Raises InputError, Unreachable or TimeLimit.
    """
    pairs = native_options({"job": job, **options})
    try:
        return Packing(_native.pack(pairs, _warn, _log.info, progress))
    except Unreachable as error:
        if error.options is not None:
            error.options = advised_keywords(error.options, options.get("layers") or [])
        raise


def load(path: File, **options: Unpack[LoadOptions]) -> Packing:
    """Reads a packing from any program. Options give the container and unit if the file has none.

    Raises InputError.
    """
    return Packing(_native.load(spell("path", path), native_options(options), _warn))


def from_arrays(
    positions: ArrayLike,
    radii: ArrayLike,
    *,
    ids: ArrayLike | None = None,
    species: ArrayLike | None = None,
    densities: ArrayLike | None = None,
    bodies: ArrayLike | None = None,
    orientations: ArrayLike | None = None,
    **options: Unpack[ArrayOptions],
) -> Packing:
    """Makes a packing of arrays such as a `Packing` has, and checks it as `load` does a file.

    The options must give the container. Positions of two columns are discs. One number serves as
    the radius, the species or the density of all grains.

    Raises InputError.
    """
    columns, is_flat = native_columns(
        positions, radii, ids, species, densities, bodies, orientations
    )
    if is_flat and options.get("dim") is None:
        options["dim"] = 2
    return Packing(_native.from_arrays(columns, native_options(options), _warn))


def inspect(source: File | Packing, **options: Unpack[LoadOptions]) -> dict[str, Any]:
    """Measures a packing or a file, and returns what `grainpack inspect --json` writes.

    The options act on a packing as they would on its .vtp file, and leave it as it is.

    Raises InputError.
    """
    pairs = native_options(options)
    if isinstance(source, Packing):
        return dict(json.loads(source._specimen.inspect(pairs, _warn)))
    specimen = _native.load(spell("source", source), pairs, _warn)
    return dict(json.loads(specimen.inspect([], _warn)))
