"""The files of the first release, and how later output is compared with them."""

import json
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
import pytest
import pyvista

RELEASE = Path(__file__).with_name("0.1.0")


def read_json(path):
    return json.loads(Path(path).read_text())


def read_csv(path):
    """The ids, centres and radii."""
    table = np.genfromtxt(path, delimiter=",", names=True)
    return table["id"], np.column_stack([table[axis] for axis in "xyz"]), table["radius"]


def read_header(path):
    """The JSON in a VTK file's field `grainpack`."""
    return json.loads(pyvista.read(path).field_data["grainpack"][0])


def fields(document):
    """Each field's values, by a path such as "/stages/#/name". A # stands for a list's items."""
    found = defaultdict(list)

    def visit(path, value):
        found[path].append(value)
        if isinstance(value, dict):
            for key, member in value.items():
                visit(f"{path}/{key}", member)
        elif isinstance(value, list):
            for item in value:
                visit(f"{path}/#", item)

    visit("", document)
    return found


def within_rounding(values):
    """Lets the floats among a field's values differ in their last digits."""
    scale = max((abs(value) for value in values if isinstance(value, float)), default=0)
    return [
        pytest.approx(value, rel=1e-8, abs=1e-12 * scale) if isinstance(value, float) else value
        for value in values
    ]


def assert_keeps(stored, today, *, same="*", varying="", optional=""):
    """Checks that every stored field is still there, with its type. New fields are allowed.

    The keywords hold patterns of paths, between spaces. Fields in `same` must also keep their
    values, unless they are in `varying`. Fields in `optional` depend on timing, and may be absent.
    """

    def among(path, patterns):
        return any(fnmatchcase(path, pattern) for pattern in patterns.split())

    present = fields(today)
    for path, values in fields(stored).items():
        if among(path, optional):
            continue
        assert path in present, f"{path} is gone"
        # Null stands for what was not measured, and so tells nothing of the type.
        types = {type(value) for value in values} - {type(None)}
        new_types = {type(value) for value in present[path]} - {type(None)}
        withheld = not new_types and among(path, varying)
        assert not types or withheld or new_types == types, f"{path} has another type"
        if among(path, same) and not among(path, varying) and not types & {dict, list}:
            expected = within_rounding(values)
            assert present[path] == expected, f"{path} is {present[path]}, not {values}"
