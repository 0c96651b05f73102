"""Exceptions, and their messages."""

import pickle

import numpy as np
import pytest

import grainpack


@pytest.mark.parametrize(
    ("options", "error", "status"),
    [
        ({"count": -5}, grainpack.InputError, 2),
        ({"count": 10, "sieve": "missing.csv"}, grainpack.InputError, 2),
        ({"count": 10, "porosity": 0.5, "void_ratio": 1}, grainpack.InputError, 2),
        ({"count": 1200, "solid_fraction": 0.72}, grainpack.Unreachable, 3),
    ],
)
def test_the_message_is_the_commands(options, error, status, command):
    with pytest.raises(error) as raised:
        grainpack.pack(**options)
    run = command("pack", output="bed.csv", **options)
    assert run.returncode == status
    assert run.stderr.endswith(f"grainpack: error: {raised.value}\n")


def test_a_time_limit_has_its_own_class():
    with pytest.raises(grainpack.TimeLimit):
        grainpack.pack(count=2000, time_limit=1e-9)


def test_a_full_disk_is_the_base_class(bed):
    with pytest.raises(grainpack.Error, match="No space left") as raised:
        bed.save("csv:/dev/full")
    assert type(raised.value) is grainpack.Error


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"porosty": 0.4}, "did you mean porosity"),
        ({"repeats": 2}, "not an option of pack"),
        ({"porosity": float("nan")}, "not a number"),
        ({"sieve": ([1, 2, 3], [0, 100])}, "sieve"),
        ({"sieve": ([1, 2, 3, 4], [0, 61, 58, 100])}, "58"),
        ({"sieve": [1, 2, 3]}, r"shape \(3,\)"),
        ({"sieve": ([], [])}, "sieve"),
        ({"diameters": np.ones((5, 2))}, r"shape \(5, 2\)"),
        ({"diameters": [1, np.inf]}, "diameters"),
        ({"mesh": "a\0b.stl"}, "null character"),
        ({"mesh": b"\xff.stl"}, r"\\xff\.stl"),
    ],
)
def test_bad_input_is_a_value_error(options, message):
    with pytest.raises(ValueError, match=message) as raised:
        grainpack.pack(count=100, **options)
    assert isinstance(raised.value, grainpack.InputError)


def test_a_value_that_cannot_be_typed_is_a_type_error():
    with pytest.raises(TypeError, match="box takes numbers"):
        grainpack.pack(box={1, 2, 3})


def test_errors_cross_to_other_processes():
    error = pickle.loads(pickle.dumps(grainpack.Unreachable("too dense")))
    assert (type(error), str(error)) == (grainpack.Unreachable, "too dense")


def test_what_the_progress_function_raises_ends_the_run():
    with pytest.raises(ZeroDivisionError):
        grainpack.pack(count=2000, progress=lambda share: share / 0)
