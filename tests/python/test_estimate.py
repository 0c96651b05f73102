"""The numbers that `Unreachable` carries, and the jobs that they advise."""

import pickle
from pathlib import Path

import pytest

import grainpack

pytestmark = pytest.mark.filterwarnings("ignore::grainpack.PackingWarning")

STRESSED = {"count": 150, "diameter": "1mm", "state": "stressed", "stress": 1e5, "friction": 0.5}


def refusal(*file, **job):
    with pytest.raises(grainpack.Unreachable) as raised:
        grainpack.pack(*file, **job)
    # So every test here also shows that the attributes cross to another process.
    return pickle.loads(pickle.dumps(raised.value))


@pytest.mark.parametrize(
    "amount", [{"solid_fraction": 0.8}, {"porosity": 0.2}, {"void_ratio": 0.2}]
)
def test_a_bed_that_is_too_dense(amount):
    job = {"count": 50, **amount}
    error = refusal(**job)
    assert f"about {error.jamming_fraction:.3f}; ask for {error.solid_fraction:.3f}" in str(error)
    assert f"porosity {error.porosity:.3f} or more" in str(error)
    assert 1 / (1 + error.void_ratio) == pytest.approx(error.solid_fraction, abs=1e-3)
    assert (error.count, error.layer, error.height, error.solid_fraction_range) == (None,) * 4
    bed = grainpack.pack(**(job | error.options))
    assert bed.summary["solid_fraction"] == pytest.approx(error.solid_fraction)
    (name,) = amount
    bed = grainpack.pack(count=50, **{name: getattr(error, name)})
    assert bed.summary[name] == pytest.approx(getattr(error, name))


@pytest.mark.parametrize("state", [None, "settled"])
def test_too_many_grains(state):
    job = {"box": (3.5, 3.5, 4), "unit": "mm", "count": 62, "state": state}
    error = refusal(**job)
    assert f"--count {error.count} or fewer" in str(error)
    assert (error.options, error.solid_fraction) == ({"count": error.count}, None)
    assert len(grainpack.pack(**(job | error.options))) == error.count


@pytest.mark.parametrize(
    ("job", "advised"),
    [
        ({"box": (1.3, 1.3, 3)}, {"allow_scale": True}),
        ({"box": (3.5, 3.5, 4), "diameters": [1] * 62}, {"state": "jammed", "allow_scale": True}),
    ],
)
def test_advice_that_has_no_numbers(job, advised):
    error = refusal(**job)
    assert (error.options, error.count, error.solid_fraction) == (advised, None, None)
    assert grainpack.pack(**(job | error.options)).summary["size_scale"] != 1


@pytest.mark.parametrize(("porosity", "end"), [(0.55, 0), (0.3, 1)])
def test_friction_gives_the_nearer_end_of_its_range(porosity, end):
    job = {**STRESSED, "porosity": porosity}
    error = refusal(**job)
    assert "fractions from {:.3f} to {:.3f}".format(*error.solid_fraction_range) in str(error)
    assert error.solid_fraction == error.solid_fraction_range[end]
    bed = grainpack.pack(**(job | error.options))
    assert bed.summary["void_ratio"] == pytest.approx(error.void_ratio, abs=0.004)


def test_a_count_replaces_a_density_that_was_given_with_it():
    job = {"box": (3.5, 3.5, 4), "count": 62, "solid_fraction": 0.6625}
    error = refusal(**job)
    assert len(grainpack.pack(**(job | error.options))) == error.count
    # Keywords cannot take a key out of a job file.
    Path("job.toml").write_text("box = [3.5, 3.5, 4]\ncount = 62\nsolid-fraction = 0.6625\n")
    from_file = refusal("job.toml")
    assert (from_file.count, from_file.options) == (error.count, None)


def test_a_layer_gets_a_density_of_its_own():
    layers = [{"height": 4}, {"height": 4, "void-ratio": 1.5}]
    job = {"box": (5, 5, "auto"), "unit": "mm", "state": "settled", "friction": 0.5}
    error = refusal(**job, layers=layers)
    assert str(error).startswith(f"layer {error.layer} ends at")
    assert f"{error.solid_fraction:.3f} (void ratio {error.void_ratio:.3f})" in str(error)
    advised = [{"height": 4}, {"height": 4, "solid_fraction": error.solid_fraction}]
    assert error.options == {"layers": advised}
    assert layers[1]["void-ratio"] == 1.5
    reached = grainpack.pack(**job, **error.options).summary["layers"][1]["solid_fraction"]
    assert reached == pytest.approx(error.solid_fraction, abs=0.02)


def test_the_range_of_a_layered_bed_is_no_option():
    layers = [{"height": 4, "porosity": 0.55}, {"height": 4, "porosity": 0.5}]
    error = refusal(**STRESSED | {"count": None}, unit="mm", box=(5, 5, "auto"), layers=layers)
    assert (error.solid_fraction, error.options) == (error.solid_fraction_range[0], None)


def test_a_settled_bed_that_is_too_high_gives_its_height():
    job = {"unit": "mm", "state": "settled", "layers": [{"height": 3}, {"height": 2.95}]}
    error = refusal(box=(4, 4, 6), **job)
    assert f"reaches {error.height:.4g} mm" in str(error)
    assert len(grainpack.pack(box=(4, 4, error.height + 1), **job)) > 0


def test_a_job_file_takes_the_advice_too():
    Path("job.toml").write_text("count = 100\nporosity = 0.2\n")
    error = refusal("job.toml")
    assert len(grainpack.pack("job.toml", **error.options)) == 100


def test_a_failure_with_no_estimate_has_none():
    error = refusal(box=(5, 5, 10), layers=[{"height": 5, "porosity": 0.5}, {"porosity": 0.2}])
    assert "layer 2" in str(error)
    for one in error, grainpack.Unreachable("made by the user"):
        assert {getattr(one, name) for name in grainpack.Unreachable.__annotations__} == {None}
