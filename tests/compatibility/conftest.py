import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from release import RELEASE, read_json

pytest_plugins = ["installation"]


def pytest_addoption(parser):
    parser.addoption(
        "--checkpoints",
        type=Path,
        default=RELEASE / "checkpoints",
        help="A folder of checkpoints, with a manifest.json",
    )


def pytest_generate_tests(metafunc):
    if "checkpoint" in metafunc.fixturenames:
        folder = metafunc.config.invocation_params.dir / metafunc.config.getoption("--checkpoints")
        manifest = read_json(folder / "manifest.json")
        cases = [pytest.param(folder / name, entry, id=name) for name, entry in manifest.items()]
        metafunc.parametrize(("checkpoint", "entry"), cases)


@pytest.fixture(scope="session")
def environment(prefix, tmp_path_factory):
    """One thread and no GPU, as when the stored files were made, so that the same fields apply."""
    cache = tmp_path_factory.mktemp("cache")
    variables = os.environ | {
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "XDG_CACHE_HOME": str(cache),
        "CUDA_VISIBLE_DEVICES": "",
        "OMP_NUM_THREADS": "1",
    }
    # The first profile would take seconds to measure the ceilings, so the cache gets stored ones.
    calibrate = ["meparalel", "calibrate", "--quick", "--threads=1", "--json", cache / "quick.json"]
    subprocess.run(calibrate, env=variables, check=True)
    device = read_json(cache / "quick.json")["ceilings"]["one_core"]["device"]
    roof = read_json(RELEASE / "reports/pack.json")["trace"]["host_roof"] | {"device": device}
    ceilings = cache / "meparalel" / f"{re.sub('[^A-Za-z0-9]', '-', device)}.json"
    ceilings.parent.mkdir(exist_ok=True)
    ceilings.write_text(json.dumps({"format": 1, "roof": roof}))
    return variables


@pytest.fixture
def command(environment):
    """Runs a command line with the installed programs, and checks its exit status."""

    def run(line, status=0):
        result = subprocess.run(
            shlex.split(line), env=environment, capture_output=True, text=True, timeout=300
        )
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture
def copy_of():
    """Copies folders of the release into the working folder, so that no test can alter them."""

    def copy(*folders):
        for folder in folders:
            shutil.copytree(RELEASE / folder, folder)

    return copy
