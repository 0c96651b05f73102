"""The command's exit statuses as exceptions. Each carries the command's message."""

from typing import Any


class Error(RuntimeError):
    """The base of all errors here, and any fault without a class of its own, as a full disk."""

    __module__ = "grainpack"


class InputError(Error, ValueError):
    """An option or a file is wrong. Exit status 2."""

    __module__ = "grainpack"


class Unreachable(Error):
    """No such packing was found. Exit status 3.

    The message gives what can be reached, and the attributes have the same as numbers. Those of
    which it says nothing are None.
    """

    __module__ = "grainpack"

    solid_fraction: float | None = None
    """The density to ask for. `porosity` and `void_ratio` give it in other ways."""
    porosity: float | None = None
    void_ratio: float | None = None
    layer: int | None = None
    """The layer that this density is for, counted from 1."""
    count: int | None = None
    """The number of grains to ask for."""
    jamming_fraction: float | None = None
    """About the solid fraction at which the grains jam, which is too much to ask for."""
    solid_fraction_range: tuple[float, float] | None = None
    """The least and the most at which grains with friction are at rest."""
    height: float | None = None
    """Of a settled bed that missed the height asked for, in the job's unit."""
    options: dict[str, Any] | None = None
    """The advised changes to the job's keywords, as in `pack(**(job | error.options))`."""


class TimeLimit(Error):
    """The run was stopped by `time_limit`. Exit status 4."""

    __module__ = "grainpack"


class PackingWarning(UserWarning):
    """What the command prints as a warning."""

    __module__ = "grainpack"
