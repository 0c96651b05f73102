"""From Python's values to what the command line would hold, so that both meet the same checks."""

import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from grainpack._errors import InputError

Column: TypeAlias = NDArray[np.float64]
Value: TypeAlias = bytes | Column | tuple[Column, Column]

_TEXT = (str, bytes, os.PathLike)


def spell(name: str, value: object) -> bytes:
    """One number, switch or text, as it would be typed."""
    if isinstance(value, _TEXT):
        text = os.fsencode(value)
        if b"\0" in text:
            raise InputError(f"{name} holds a null character")
        return text
    if isinstance(value, bool | np.bool_):
        return b"true" if value else b"false"
    if isinstance(value, numbers.Real):
        # A float32 of 0.38 prints as 0.38, and would widen to 0.3799999952.
        return str(
            value if isinstance(value, numbers.Integral | np.floating) else float(value)
        ).encode()
    raise TypeError(f"{name} takes numbers, text or a path, not {type(value).__name__}")


def _array(name: str, value: object, form: str, columns: int | None = None) -> Column:
    """`value` as one column, or as a table of so many. `form` describes that for the user."""
    try:
        array = np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be {form}: {error}") from None
    if array.ndim == 0 or array.shape[1:] != (() if columns is None else (columns,)):
        raise InputError(f"{name} must be {form}, not an array of shape {array.shape}")
    return np.ascontiguousarray(array)


def _sieve_table(value: object) -> tuple[Column, Column]:
    form = "a file, a tuple (sizes, passing), a dict {size: passing} or a table of two columns"
    if isinstance(value, Mapping):
        value = (list(value.keys()), list(value.values()))
    elif not (isinstance(value, tuple) and len(value) == 2):
        value = tuple(_array("sieve", value, form, columns=2).T)
    return _array("sieve", value[0], form), _array("sieve", value[1], form)


def _values(name: str, value: object) -> list[Value]:
    if isinstance(value, _TEXT):
        return [spell(name, value)]
    if name == "sieve":
        return [_sieve_table(value)]
    if name == "diameters":
        return [_array(name, value, "a file, or one number for each grain")]
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    # A set has no order, and a dict's values would be lost.
    if not isinstance(value, Iterable) or isinstance(value, Mapping | set | frozenset):
        return [spell(name, value)]
    parts = [spell(name, part) for part in value]
    return [*parts] if name in ("output", "profile", "mesh", "obstacle") else [b",".join(parts)]


def _table_options(name: str, tables: object) -> list[tuple[str, Value]]:
    """The keys of a list of dicts, under names such as species.1.share."""
    if not isinstance(tables, Sequence) or not all(
        isinstance(one, Mapping) and one for one in tables
    ):
        raise InputError(
            f"{name} must be a list of dicts that are not empty, like the tables of a job file"
        )
    pairs: list[tuple[str, Value]] = []
    for number, table in enumerate(tables, 1):
        for key, value in table.items():
            is_shares = key == "species" and isinstance(value, Mapping)
            given = (
                [os.fsdecode(spell(key, k) + b"=" + spell(key, v)) for k, v in value.items()]
                if is_shares
                else value
            )
            if given is not None:
                pairs += [(f"{name}.{number}.{key}", part) for part in _values(key, given)]
    return pairs


def native_options(options: Mapping[str, object]) -> list[tuple[str, Value]]:
    pairs: list[tuple[str, Value]] = []
    for name, value in options.items():
        if value is not None and name in ("species", "layers"):
            pairs += _table_options(name, value)
        elif value is not None:
            pairs += [(name, part) for part in _values(name, value)]
    return pairs


def advised_keywords(
    changes: Mapping[str, object], layers: Sequence[Mapping[str, object]]
) -> dict[str, object]:
    """The library's changes to a job that has these layers, as keywords of `pack`."""
    keywords: dict[str, Any] = {}
    for name, value in changes.items():
        *table, key = name.replace("-", "_").split(".")
        if not table:
            keywords[key] = value
            continue
        tables = keywords.setdefault("layers", [dict(layer) for layer in layers])
        layer = tables[int(table[1]) - 1]
        # A table may spell its keys as a job file does.
        for typed in [typed for typed in layer if typed.lower().replace("-", "_") == key]:
            del layer[typed]
        if value is not None:
            layer[key] = value
    return keywords
