"""From a user's arrays of grains to the contiguous columns that the library takes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grainpack._errors import InputError


def _numbers(name: str, value: ArrayLike) -> NDArray[np.generic]:
    if isinstance(value, np.ma.MaskedArray) and np.any(value.mask):
        raise InputError(f"{name} has masked values; leave those rows out of every array")
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise InputError(f"{name} must be an array of numbers: {error}") from None
    if array.dtype.kind not in "iuf":
        raise InputError(f"{name} must be an array of numbers, not of {array.dtype}")
    return array


def _column(
    name: str, value: ArrayLike | None, shape: tuple[int, ...], kind: type[np.generic]
) -> NDArray[np.generic]:
    if value is None:
        return np.empty(0, kind)
    array = _numbers(name, value)
    if array.ndim == 0 and name in ("radii", "species", "densities"):
        array = np.full(shape, array)
    if array.shape != shape:
        raise InputError(f"{name} must have the shape {shape}, not {array.shape}")
    with np.errstate(invalid="ignore"):
        column = np.ascontiguousarray(array, kind)
    if column.dtype.kind == "u" and not np.array_equal(column, array):
        raise InputError(f"{name} must be whole numbers, and none negative")
    return column


def native_columns(
    positions: ArrayLike,
    radii: ArrayLike,
    ids: ArrayLike | None,
    species: ArrayLike | None,
    densities: ArrayLike | None,
    bodies: ArrayLike | None,
    orientations: ArrayLike | None,
) -> tuple[tuple[NDArray[np.generic], ...], bool]:
    """The columns in this order, and whether the positions had no z."""
    given = _numbers("positions", positions)
    if given.shape[1:] not in ((2,), (3,)):
        raise InputError(
            f"positions must have the shape (count, 3) or (count, 2), not {given.shape}"
        )
    count, dim = given.shape
    centres = np.zeros((count, 3))
    centres[:, :dim] = given
    columns = (
        centres,
        _column("radii", radii, (count,), np.float64),
        _column("ids", ids, (count,), np.uint64),
        _column("species", species, (count,), np.uint32),
        _column("densities", densities, (count,), np.float64),
        _column("bodies", bodies, (count,), np.uint64),
        _column("orientations", orientations, (count, 4), np.float64),
    )
    return columns, dim == 2
