"""The pytest plugin that installs a finished build, for this folder and tests/compatibility."""

import shutil
import subprocess
from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--build", type=Path, default="build", help="A finished build folder")


@pytest.fixture(scope="session")
def build(request):
    return request.config.invocation_params.dir / request.config.getoption("--build")


@pytest.fixture(scope="session")
def prefix(build, tmp_path_factory):
    """An installation that has since been moved."""
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(["cmake", "--install", build, "--prefix", folder / "first"], check=True)
    return Path(shutil.move(folder / "first", folder / "moved here"))


@pytest.fixture(autouse=True)
def _outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
