"""The command's exit statuses as exceptions. Each carries the command's message."""


class Error(RuntimeError):
    """The base of all errors here, and any fault without a class of its own, as a full disk."""

    __module__ = "grainpack"


class InputError(Error, ValueError):
    """An option or a file is wrong. Exit status 2."""

    __module__ = "grainpack"


class Unreachable(Error):
    """No such packing was found. The message gives what can be reached. Exit status 3."""

    __module__ = "grainpack"


class TimeLimit(Error):
    """The run was stopped by `time_limit`. Exit status 4."""

    __module__ = "grainpack"


class PackingWarning(UserWarning):
    """What the command prints as a warning."""

    __module__ = "grainpack"
