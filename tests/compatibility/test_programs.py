"""Programs that were written against the release still build, and give the right results."""

import shlex
import subprocess
import sys

import pytest

from release import RELEASE
from usage import run

PROGRAMS = RELEASE / "programs"


@pytest.fixture(scope="module")
def configured(prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    run("cmake", "-S", PROGRAMS, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}")
    return folder


@pytest.mark.parametrize("name", ["packer", "optimizer", "optimizer_by_alias", "meparalel"])
def test_a_cpp_program_still_works(name, configured, command):
    run("cmake", "--build", configured, "--target", name)
    assert command(shlex.quote(str(configured / name))).stdout == "All checks passed.\n"


def test_the_python_script_still_works(build, environment, tmp_path):
    for component in ("Runtime", "Python"):
        run("cmake", "--install", build, "--prefix", "site/grainpack", "--component", component)
    result = subprocess.run(
        [sys.executable, PROGRAMS / "package.py"],
        env=environment | {"PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
    )
    assert result.stdout == "All checks passed.\n", result.stderr
    assert result.returncode == 0
