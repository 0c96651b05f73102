"""The release's checkpoints resume to a valid bed, which need not have the release's bytes."""

import math
import shutil
from pathlib import Path

import numpy as np
import pytest

from beds import check_bed, faces_of
from release import RELEASE, read_csv, read_json


def options_of(job):
    """The values of a job's flags. Each flag has one."""
    words = job.split()
    return {flag[2:]: value for flag, value in zip(words[::2], words[1::2], strict=True)}


def asked_diameters(options, shares):
    """The quantiles of the job's size distribution."""
    if "sizes" not in options:
        return np.full(len(shares), float(options.get("diameter", 1)))
    kind, limits = options["sizes"].split(":")
    low, high = map(float, limits.split(","))
    curves = {"uniform": low + (high - low) * shares, "loguniform": low * (high / low) ** shares}
    return curves[kind]


def check_sizes(options, radii, summary):
    count = len(radii)
    assert count == int(options.get("count", count))
    if summary["state"] == "filled":
        smallest, largest = asked_diameters(options, np.array([0, 1]))
        assert smallest <= 2 * radii.min() < 2 * radii.max() <= largest
        return
    scale = summary["size_scale"]
    assert abs(scale - 1) <= (0 if "count" in options else 0.005)
    quantiles = asked_diameters(options, (np.arange(count) + 0.5) / count)
    np.testing.assert_allclose(np.sort(2 * radii), scale * quantiles, rtol=1e-6)


def check_container(options, summary):
    container, dim = summary["container"], summary["dim"]
    shape = next((key for key in ("box", "cylinder", "sphere", "mesh") if key in options), None)
    assert container["shape"] == (shape or "box")
    periodic = options.get("periodic", "" if shape else "xyz"[:dim])
    assert container["periodic"] == [axis in periodic for axis in "xyz"]
    if shape in ("box", "cylinder", "sphere"):
        lengths = np.subtract(container["max"], container["min"])
        axes = (0, 2) if shape == "cylinder" else (0, 1, 2)
        for axis, asked in zip(axes, options[shape].split(","), strict=False):
            assert asked == "auto" or lengths[axis] == pytest.approx(float(asked))


def check_amount(options, radii, summary):
    dim, container = summary["dim"], summary["container"]
    if summary["state"] == "free":
        asked = float(options.get("solid-fraction") or 1 - float(options["porosity"]))
        volumes = math.pi * radii**dim * (4 / 3 if dim == 3 else 1)
        slack = 0 if "count" in options else volumes.max()
        assert volumes.sum() == pytest.approx(asked * container["volume"], rel=1e-9, abs=slack)
    if "fill-height" in options:
        asked = float(options["fill-height"])
        assert container["fill_height"] == pytest.approx(asked, abs=2 * radii.max())
    if "stress" in options:
        assert summary["mean_stress"] == pytest.approx(float(options["stress"]), rel=1e-3)
    if "material" in summary:
        assert summary["material"]["young"] == float(options.get("young", 1e8))


def test_a_checkpoint_resumes(checkpoint, entry, command):
    shutil.copy(RELEASE / "jobs/funnel.obj", ".")
    shutil.copy(checkpoint, "bed.ckpt")
    line = f"grainpack pack {entry['job']} --checkpoint bed.ckpt -o bed.csv --json bed.json"
    messages = command(line, status=entry["status"]).stderr

    assert "resuming from bed.ckpt" in messages
    if entry["status"] == 3:
        assert "cannot be reached" in messages
        assert not Path("bed.csv").exists()
        return
    assert not Path("bed.ckpt").exists()
    options, summary = options_of(entry["job"]), read_json("bed.json")
    ids, centres, radii = read_csv("bed.csv")
    assert sorted(ids) == list(range(1, len(ids) + 1))
    has_fraction = {"solid-fraction", "porosity"} & set(options)
    assert summary["state"] == options.get("state", "free" if has_fraction else "jammed")
    check_sizes(options, radii, summary)
    check_container(options, summary)
    check_amount(options, radii, summary)
    check_bed(
        centres, radii, summary, gap=float(options.get("gap", 0)), mesh=faces_of("funnel.obj")
    )
