import subprocess
import sys

import pytest

import grainpack


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def sand():
    return {"sieve": grainpack.DATA_DIR / "ottawa_f65.csv", "count": 1500, "porosity": 0.4}


@pytest.fixture(scope="session")
def bed(sand):
    return grainpack.pack(**sand)


@pytest.fixture
def python():
    """Runs a new interpreter with the given arguments."""

    def run(*arguments):
        return subprocess.run(
            [sys.executable, *map(str, arguments)], capture_output=True, text=True, timeout=120
        )

    return run


@pytest.fixture
def command(python):
    """Runs the program that the package carries, with keywords as flags."""

    def run(*arguments, **options):
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        return python("-m", "grainpack", *arguments, *flags)

    return run
